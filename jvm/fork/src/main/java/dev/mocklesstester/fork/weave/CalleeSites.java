package dev.mocklesstester.fork.weave;

/** Numbers the decisions of a class that is not under test, from a negative hash of its name. */
public final class CalleeSites implements Sites {
    private final boolean wantsDecisions;
    private boolean wantsSteps = true;
    private int next;

    public CalleeSites(boolean wantsDecisions) {
        this.wantsDecisions = wantsDecisions;
    }

    /** Returns the sites of a class that gets probes only where it throws. */
    public static CalleeSites uncounted() {
        CalleeSites sites = new CalleeSites(false);
        sites.wantsSteps = false;
        return sites;
    }

    @Override
    public boolean wantsSteps() {
        return wantsSteps;
    }

    @Override
    public void beginClass(String name) {
        next = Integer.MIN_VALUE + ((name.hashCode() * 0x9e3779b1) >>> 2);
    }

    @Override
    public boolean wantsDecisions() {
        return wantsDecisions;
    }

    @Override
    public int decision(int ways, boolean endsInBoundary, int line) {
        next += ways;
        return next - ways;
    }

    @Override
    public int upcoming() {
        return next;
    }
}
