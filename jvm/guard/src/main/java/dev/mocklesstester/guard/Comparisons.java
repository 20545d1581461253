package dev.mocklesstester.guard;

import java.util.Arrays;

/**
 * What the project's code compared in one run of a test, in order. Each comparison has a gap, which is how far its
 * operands were apart, and a mark, which stands for operands that have no distance.
 */
public final class Comparisons {
    /** Only this many comparisons are stored one by one. Later ones are hashed into the last mark. */
    private static final int MOST = 8192;

    private static final int FIRST_ROOM = 32;

    /** This is the recording that is under way, or null. */
    static Comparisons recording;

    private final Thread thread = Thread.currentThread();
    private final ThreadRole role = ThreadRole.current();
    private double[] gaps = new double[FIRST_ROOM];
    private int[] marks = new int[FIRST_ROOM];
    private int size;

    /** Says for each comparison whether its gap has grown (1) or shrunk (-1) in the scenarios so far. */
    private byte[] trends;

    private Comparisons() {}

    /** Starts recording this thread's comparisons. The order of other threads' would differ from run to run. */
    public static void begin() {
        Chance.restart();
        Clock.restart();
        recording = new Comparisons();
    }

    public static Comparisons end() {
        Comparisons comparisons = recording;
        recording = null;
        return comparisons;
    }

    /** Records a comparison, unless in a static initialiser: that runs once, and shows where its results are used. */
    void add(double gap, int mark) {
        if (Thread.currentThread() != thread || role.initialisers > 0) {
            return;
        }
        if (size == MOST) {
            marks[size - 1] = 31 * (31 * marks[size - 1] + mark) + Double.hashCode(gap);
            return;
        }
        if (size == gaps.length) {
            gaps = Arrays.copyOf(gaps, 2 * size);
            marks = Arrays.copyOf(marks, 2 * size);
        }
        gaps[size] = gap;
        marks[size++] = mark;
    }

    /**
     * Whether this run decided everything as the previous scenario's did, and would for any answer in between. A gap
     * may change if the source's answers have an order and it moves one way without closing, as the time since a past
     * date does.
     */
    public boolean follows(Comparisons earlier, Source source) {
        if (size != earlier.size) {
            return false;
        }
        boolean isOrdered = source == Source.CLOCK || source == Source.MACHINE;
        trends = earlier.trends == null ? new byte[size] : earlier.trends;
        for (int i = 0; i < size; i++) {
            if (marks[i] != earlier.marks[i]) {
                return false;
            }
            int trend = Integer.signum(Double.compare(gaps[i], earlier.gaps[i]));
            if (trend == 0) {
                continue;
            }
            if (!isOrdered || trends[i] == -trend || Math.signum(gaps[i]) != Math.signum(earlier.gaps[i])) {
                return false;
            }
            trends[i] = (byte) trend;
        }
        return true;
    }
}
