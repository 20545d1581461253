package dev.mocklesstester.fork.probe;

import dev.mocklesstester.fork.wire.Output;
import java.util.BitSet;

/** Notes which changed lines a program runs, and what the changed methods return. Only {@code diff} weaves these calls. */
public final class Marks {
    /** Whether the classes under test are one of two versions that the engine compares. */
    public static boolean isWatching;

    /** Whether a run is reported even if it hit no mark, as each run of the older version is. */
    public static boolean reportsEveryRun;

    private static final BitSet HIT = new BitSet();
    private static final BitSet ENTERED = new BitSet();
    private static int hits;
    private static long returned;

    private Marks() {}

    public static void reset() {
        HIT.clear();
        ENTERED.clear();
        hits = 0;
        returned = 0;
    }

    public static boolean isWorthReporting() {
        return reportsEveryRun || hits > 0;
    }

    /** Returns a hash of all that the changed methods have returned, as far as those are plain values. */
    public static long returned() {
        return returned;
    }

    public static void write(Output out) {
        out.i32(hits).i32(HIT.cardinality());
        HIT.stream().forEach(out::i32);
        out.i32(ENTERED.cardinality());
        ENTERED.stream().forEach(out::i32);
    }

    public static void hit(int change) {
        HIT.set(change);
        hits++;
    }

    /** A change can also show where its lines are passed by, as when a statement has moved into an {@code else}. */
    public static void enter(int change) {
        ENTERED.set(change);
        hits++;
    }

    public static void gave(int value) {
        gave((long) value);
    }

    public static void gave(long value) {
        returned = returned * 1_000_003 + value + 1;
    }

    public static void gave(float value) {
        gave(Float.floatToIntBits(value));
    }

    public static void gave(double value) {
        gave(Double.doubleToLongBits(value));
    }

    public static void gave(Object value) {
        if (value instanceof String || value instanceof Boolean || value instanceof Integer) {
            gave(value.hashCode());
        } else {
            gave(value instanceof Enum ? ((Enum<?>) value).name().hashCode() : value == null ? 0 : 1);
        }
    }
}
