package dev.mocklesstester.guard;

import java.util.concurrent.TimeUnit;

/**
 * The clock that the JDK's date classes and user code see. It notes each read, may be shifted, and in a {@link
 * Scenario} gives that scenario's time.
 */
public final class Clock {
    private static final long NANOS_PER_MILLI = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long NANOS_PER_SECOND = TimeUnit.SECONDS.toNanos(1);

    /** After this many reads even a clock that stands still starts to run, so that a loop that waits for it ends. */
    private static final int MOST_STILL_READS = 1000;

    private static volatile long offsetMillis;
    private static long reads;

    private Clock() {}

    public static void setOffsetMillis(long millis) {
        offsetMillis = millis;
    }

    static long offsetMillis() {
        return offsetMillis;
    }

    /** Starts the count of reads again. It is called before each test of a scenario. */
    static void restart() {
        reads = 0;
    }

    public static long currentTimeMillis() {
        Scenario scenario = read();
        return scenario == null ? System.currentTimeMillis() + offsetMillis : nanosIn(scenario) / NANOS_PER_MILLI;
    }

    public static long nanoTime() {
        Scenario scenario = read();
        return scenario == null ? System.nanoTime() : nanosIn(scenario);
    }

    /** Shifts the result of {@code VM.getNanoTimeAdjustment}, which {@code java.time} reads. -1 means it failed. */
    public static long shiftNanos(long sinceSecond, long adjustment) {
        if (adjustment == -1) {
            return -1;
        }
        Scenario scenario = read();
        if (scenario == null) {
            return adjustment + offsetMillis * NANOS_PER_MILLI;
        }
        return nanosIn(scenario) - sinceSecond * NANOS_PER_SECOND;
    }

    private static Scenario read() {
        Reads.note(Source.CLOCK, null);
        Scenario scenario = Scenario.current;
        return scenario != null && ThreadRole.isGuarded() ? scenario : null;
    }

    private static long nanosIn(Scenario scenario) {
        long earlier = reads++;
        return scenario.startNanos
                + earlier * scenario.nanosPerRead
                + Math.max(0, earlier - MOST_STILL_READS) * NANOS_PER_MILLI;
    }
}
