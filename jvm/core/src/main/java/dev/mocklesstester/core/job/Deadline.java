package dev.mocklesstester.core.job;

import dev.mocklesstester.core.io.Json;
import java.nio.file.Files;
import java.time.Instant;

/** When verification must stop to keep {@code maxMinutes}. It is a file, so that later Gradle tasks can read it. */
public final class Deadline {
    private long epochMillis = Long.MAX_VALUE;

    /** Returns the deadline that the module's search has set, or else one that never passes. */
    public static Deadline of(WorkFolder work) {
        return Files.exists(work.deadline()) ? Json.read(work.deadline(), Deadline.class) : new Deadline();
    }

    public static void set(WorkFolder work, Instant end) {
        Deadline deadline = new Deadline();
        deadline.epochMillis = end.toEpochMilli();
        Json.write(work.deadline(), deadline);
    }

    /** Returns the reason for withholding a file that there was no time to verify. */
    public static Skip skip() {
        return new Skip(
                SkipCode.OUT_OF_TIME,
                "the run's time was up before the build had verified its tests.",
                "Run again, which verifies them without a search, or raise {option:maxMinutes}.");
    }

    public boolean hasPassed() {
        return secondsLeft() == 0;
    }

    public double secondsLeft() {
        return Math.max(0, epochMillis - System.currentTimeMillis()) / 1000.0;
    }

    public long epochMillis() {
        return epochMillis;
    }
}
