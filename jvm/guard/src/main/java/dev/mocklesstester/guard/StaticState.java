package dev.mocklesstester.guard;

/**
 * Tells whether a test changed state that outlives it: static fields of user classes, and the objects, collections
 * and arrays that they hold. {@link MethodShape} says which changes are harmless; those stay and are not reported.
 */
public final class StaticState {
    static final Object LOCK = new Object();
    static final SharedObjects SHARED = new SharedObjects();
    static final Journal JOURNAL = new Journal(SHARED);

    static volatile boolean tracking;
    private static volatile boolean polluted;

    private StaticState() {}

    public static void begin() {
        synchronized (LOCK) {
            JOURNAL.clear();
            tracking = true;
        }
    }

    /** Describes the first change since {@link #begin}, or returns null. All changes are undone as far as possible. */
    public static String end() {
        synchronized (LOCK) {
            tracking = false;
            if (JOURNAL.isEmpty() && !ThreadLocals.hasChanges() && !LoggingContexts.anyUsed()) {
                return null;
            }
            // The guard is armed for the undoing, since refilling a map runs its keys' hashCode, which is user code.
            ThreadRole role = ThreadRole.current();
            boolean wasArmed = role.armed;
            role.armed = true;
            try {
                SHARED.settle();
                String change = JOURNAL.undo();
                String leftSet = ThreadLocals.undo();
                String leftLogged = LoggingContexts.undo();
                polluted |= JOURNAL.hasFailed();
                return change != null ? change : leftSet != null ? leftSet : leftLogged;
            } finally {
                role.armed = wasArmed;
                JOURNAL.clear();
            }
        }
    }

    /** Watches a value that was read from a static field by reflection or a method handle, where no hook sees it. */
    public static void touch(Object value) {
        StateHooks.read(value, Use.WRITE.ordinal());
    }

    /** Whether a change could not be undone. The caller must then take a new loader, and {@link #forget} the old. */
    public static boolean isPolluted() {
        return polluted;
    }

    static void pollute() {
        polluted = true;
    }

    /** Lets go of a loader's static state, so that it can be collected, and clears {@link #isPolluted}. */
    public static void forget(ClassLoader loader) {
        synchronized (LOCK) {
            SHARED.forget(loader);
            ThreadLocals.forgetUnshared();
            polluted = false;
        }
    }
}
