package dev.mocklesstester.core.engine;

/** How many lines or branches are covered, out of how many. */
public final class Ratio {
    public final int covered;
    public final int total;

    public Ratio(int covered, int total) {
        this.covered = covered;
        this.total = total;
    }

    public Ratio plus(Ratio other) {
        return new Ratio(covered + other.covered, total + other.total);
    }

    /** The percentage is rounded down, as in JaCoCo's reports, so that 100% means all. */
    public String percent() {
        return total == 0 ? "-" : 100L * covered / total + "%";
    }
}
