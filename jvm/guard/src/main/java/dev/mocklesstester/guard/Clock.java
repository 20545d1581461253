package dev.mocklesstester.guard;

/** Shifts the date that the JDK's date classes and user code see, to expose tests that depend on today. */
public final class Clock {
    private static volatile long offsetMillis;

    private Clock() {}

    public static void setOffsetMillis(long millis) {
        offsetMillis = millis;
    }

    static long offsetMillis() {
        return offsetMillis;
    }

    /** Stands in for {@code System.currentTimeMillis}. */
    public static long currentTimeMillis() {
        return System.currentTimeMillis() + offsetMillis;
    }

    /** Follows {@code VM.getNanoTimeAdjustment}, from which {@code java.time} reads; -1 is its "out of range". */
    public static long shiftNanos(long adjustment) {
        return adjustment == -1 ? -1 : adjustment + offsetMillis * 1_000_000;
    }
}
