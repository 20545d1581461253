package dev.mocklesstester.fork.gate.run;

import dev.mocklesstester.fork.gate.Reply;
import java.util.Optional;

/** Merges the outcomes of several runs of one test. */
final class Repeats {
    /** A test that allocates more than this may exhaust the heap of another build, or of a mutation run. */
    private static final long MOST_MEGABYTES = 256;

    private Reply.Outcome merged;

    void add(Reply.Outcome outcome) {
        if (merged == null) {
            merged = outcome;
            return;
        }
        merged.blocked = outcome.blocked;
        merged.leftBehind = outcome.leftBehind;
        for (Reply.Failure failure : outcome.failures) {
            if (merged.failures.stream().noneMatch(known -> known.lines.equals(failure.lines))) {
                merged.failures.add(failure);
            }
        }
    }

    /** Notes how much one run allocated. Do not pass the first run, which also pays for loading classes. */
    void allocated(long bytes) {
        if (merged != null && merged.leftBehind == null && bytes >> 20 > MOST_MEGABYTES) {
            merged.leftBehind = "allocates more than " + MOST_MEGABYTES + " MB";
        }
    }

    /** Returns false if the test did not run, or will be dropped whatever another run may show. */
    boolean areWorthAnother() {
        return merged != null
                && merged.blocked == null
                && merged.leftBehind == null
                && merged.failures.stream().allMatch(failure -> failure.assertion);
    }

    Optional<Reply.Outcome> merged() {
        return Optional.ofNullable(merged);
    }
}
