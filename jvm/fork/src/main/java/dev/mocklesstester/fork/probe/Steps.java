package dev.mocklesstester.fork.probe;

/** The step budget that stops loops, recursion and huge allocations in user code. Woven code calls it. */
public final class Steps {
    private static final int ELEMENTS_PER_STEP = 8;
    private static final long UNLIMITED = Long.MAX_VALUE / 2;
    private static final Error EXHAUSTED = new Exhausted();

    /** A lazy initialisation may borrow this many steps. If it were stopped, every program would start it again. */
    private static final long LOAN = 200_000_000;

    /** A program that is over its budget by more gets no loan: it was revoked, or asks for a huge allocation. */
    private static final long LARGEST_OVERDRAFT = LOAN / 1000;

    private static final int MOST_LOANS = 12;

    private static int loans;
    private static boolean mayBorrow;
    private static long left = UNLIMITED;
    private static long granted = UNLIMITED;
    private static long beforeInitializer;
    private static int initializers;
    private static long leftBeforePause;
    private static long grantedBeforePause;

    private Steps() {}

    public static void grant(long steps) {
        left = steps;
        granted = steps;
        initializers = 0;
        mayBorrow = false;
    }

    /** Puts the program's budget aside until {@link #resume}, so that it can be cleaned up after even if that is spent. */
    public static void pause(long steps) {
        leftBeforePause = left;
        grantedBeforePause = granted;
        left = steps;
    }

    public static void resume() {
        left = leftBeforePause;
        granted = grantedBeforePause;
    }

    /** Resets the count of loans to lazy initialisations. It is called for each new class under test. */
    public static void renewLoans() {
        loans = 0;
    }

    /** Receives a static field's value in a method that also sets it. Null suggests a lazy initialisation. */
    public static void mayInitialise(Object value) {
        mayBorrow |= value == null && !isExhausted();
    }

    /** Makes the running program stop at its next step. */
    public static void revoke() {
        left = -UNLIMITED;
    }

    /** Whether the budget is spent. It stays so for the rest of the program, even if user code catches the error. */
    public static boolean isExhausted() {
        return left < 0;
    }

    /** Tells, after a program, whether a static initialiser was left by an exception. */
    public static boolean isInInitializer() {
        return initializers > 0;
    }

    public static long used() {
        return Math.max(0, Math.min(granted, granted - left));
    }

    public static void step() {
        if (--left < 0) {
            overdraw();
        }
    }

    private static void overdraw() {
        if (isWatchingLoop()) {
            Loops.sample();
        } else {
            borrow();
        }
    }

    private static boolean isWatchingLoop() {
        return Loops.wantsSamples() && left >= -LARGEST_OVERDRAFT;
    }

    private static void borrow() {
        if (!mayBorrow || loans == MOST_LOANS || left < -LARGEST_OVERDRAFT) {
            throw EXHAUSTED;
        }
        mayBorrow = false;
        loans++;
        left += LOAN;
        granted += LOAN;
    }

    public static void allocate(int elements) {
        if (elements > 0 && (left -= elements / ELEMENTS_PER_STEP) < 0 && !isWatchingLoop()) {
            borrow();
        }
    }

    public static void allocate(int rows, int columns) {
        allocate((int) Math.min(Integer.MAX_VALUE, Math.max(0, rows) * (Math.max(0, columns) + 16L)));
    }

    public static void allocate(int[] dimensions) {
        long elements = 1;
        for (int i = 0; dimensions != null && i < dimensions.length; i++) {
            elements = Math.min(Integer.MAX_VALUE, elements * Math.max(0, dimensions[i]));
        }
        allocate((int) elements);
    }

    /** Pauses the budget in a static initialiser, since an error there would make its class unusable. */
    public static void enterInitializer() {
        if (initializers++ == 0) {
            beforeInitializer = left;
            left = UNLIMITED;
        }
    }

    public static void leaveInitializer() {
        if (initializers > 0 && --initializers == 0) {
            left = beforeInitializer;
        }
    }

    private static final class Exhausted extends Error {
        private static final long serialVersionUID = 1L;

        Exhausted() {
            super("step budget exhausted", null, false, false);
        }
    }
}
