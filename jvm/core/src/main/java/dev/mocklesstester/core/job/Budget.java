package dev.mocklesstester.core.job;

import dev.mocklesstester.core.options.Option;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.IntSupplier;

/** Gives each module in turn what the whole build shares: the cores, {@code maxMinutes} and the model's budgets. */
public final class Budget {
    /** At most this part of {@code maxMinutes} is charged to compiling, so a large project still gets to search. */
    private static final double MOST_FOR_COMPILING = 0.5;

    private static final String PAUSES = "pauses";
    private static final double MILLIS_PER_SECOND = 1000;

    private final Instant start;
    private final IntSupplier modulesLeft;
    private final Map<String, Object> shared;

    /**
     * @param start when the build started
     * @param modulesLeft counts the modules that have yet to search, this one included
     * @param shared the result of {@link #untouched}, which the plugin keeps for as long as the build lasts
     */
    @SuppressWarnings("unchecked")
    public Budget(Instant start, IntSupplier modulesLeft, Object shared) {
        this.start = start;
        this.modulesLeft = modulesLeft;
        this.shared = (Map<String, Object>) shared;
    }

    /** Returns the state that all modules share. It has only JDK types, as modules may use different class loaders. */
    public static Object untouched() {
        return new HashMap<String, Object>();
    }

    /**
     * Runs a search once no other module is searching, since it uses every core and must know what the others spent.
     *
     * @param existingTests when the module's own tests ran, as two epoch milliseconds; that time is not counted
     */
    public void inTurn(Job job, long[] existingTests, BiConsumer<TimeShare, Spending> search) {
        synchronized (shared) {
            TimeShare time =
                    share(job.options().get(Option.MAX_MINUTES) * 60, existingTests, System.currentTimeMillis());
            Spending spending = Spending.of(job, shared);
            try {
                search.accept(time, spending);
            } finally {
                // A build may go on to other modules after this one has failed.
                spending.addThatOf(job.work());
            }
        }
    }

    @SuppressWarnings("unchecked")
    TimeShare share(double limit, long[] existingTests, long now) {
        boolean isFirst = !shared.containsKey(PAUSES);
        List<long[]> pauses = (List<long[]>) shared.computeIfAbsent(PAUSES, key -> new ArrayList<>());
        pauses.add(existingTests);
        double spent = (now - start.toEpochMilli() - lengthOf(pauses)) / MILLIS_PER_SECOND;
        if (isFirst && spent > limit * MOST_FOR_COMPILING) {
            // Forgive the compile time above the cap. It is recorded as a pause (time that is not counted) before the
            // build's start, where it cannot overlap with another.
            long excess = (long) ((spent - limit * MOST_FOR_COMPILING) * MILLIS_PER_SECOND);
            pauses.add(new long[] {start.toEpochMilli() - excess, start.toEpochMilli()});
            spent = limit * MOST_FOR_COMPILING;
        }
        return new TimeShare(limit, spent, Math.max(1, modulesLeft.getAsInt()), isFirst);
    }

    /** Returns the total length of the pauses. Where two overlap, as in a parallel build, that time counts once. */
    private static long lengthOf(List<long[]> pauses) {
        pauses.sort(Comparator.comparingLong(pause -> pause[0]));
        long length = 0;
        long reached = Long.MIN_VALUE;
        for (long[] pause : pauses) {
            length += Math.max(0, pause[1] - Math.max(pause[0], reached));
            reached = Math.max(reached, pause[1]);
        }
        return length;
    }
}
