package dev.mocklesstester.core.job;

import java.time.Instant;
import java.util.Optional;

/**
 * A module's share of {@code maxMinutes}. The work is planned to fit into it, and what one module leaves unused goes to
 * those after it. Work that overruns is stopped only when the whole build's time is up.
 */
public final class TimeShare {
    /** Work stops at this multiple of {@code maxMinutes}, so that tests and reports are written by 1.2 times it. */
    private static final double OVERRUN = 1.15;

    /** Starting the JVMs for one class and verifying its tests can take this long, so no run is stopped sooner. */
    private static final double EARLIEST_STOP = 60;

    /** Verification gets this part of a module's time, or {@link #VERIFYING_SECONDS} (up to a third) if more. */
    private static final double VERIFYING_SHARE = 0.1;

    private static final double VERIFYING_SECONDS = 20;
    private static final double MOST_FOR_VERIFYING = 1 / 3.0;

    /** A further module starts only with this many seconds left, or it would overrun before it had one test. */
    private static final double LEAST_TO_BEGIN = 10;

    public static final TimeShare UNLIMITED = new TimeShare(0, 0, 1, true);

    private final boolean isLimited;
    private final double search;
    private final double searchStop;
    private final double stop;

    /** All times are in seconds. A limit of 0 is none. */
    TimeShare(double limit, double spent, int modulesLeft, boolean isFirst) {
        double left = Math.max(0, limit - spent);
        double share = left / modulesLeft;
        double verifying = Math.max(share * VERIFYING_SHARE, Math.min(VERIFYING_SECONDS, share * MOST_FOR_VERIFYING));
        isLimited = limit > 0;
        search = share - verifying;
        stop = Math.max(0, Math.max(limit * OVERRUN, EARLIEST_STOP) - spent);
        boolean begins = isFirst || left >= LEAST_TO_BEGIN;
        searchStop = begins ? Math.max(search, stop - Math.max(verifying, VERIFYING_SECONDS)) : 0;
    }

    /** Returns the seconds that the search and the gate should plan for, or null without a limit. */
    public Double searchSeconds() {
        return isLimited ? search : null;
    }

    /** Returns the seconds after which the search and the gate are cut off, or null without a limit. */
    public Double searchStopSeconds() {
        return isLimited ? searchStop : null;
    }

    /** Returns the time at which verification is cut off, if there is a limit. */
    public Optional<Instant> deadline(Instant now) {
        return isLimited
                ? Optional.of(now.plusMillis((long) Math.min(stop * 1000, Long.MAX_VALUE / 2.0)))
                : Optional.empty();
    }
}
