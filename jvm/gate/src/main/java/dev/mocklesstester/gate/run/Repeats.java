package dev.mocklesstester.gate.run;

import dev.mocklesstester.gate.Reply;
import java.util.Optional;

/** The outcomes of several runs of one test, as one. */
final class Repeats {
    /** A test that takes more may exhaust the heap of another build, or of a mutation run. */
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

    /** For a run that had no classes left to load. */
    void allocated(long bytes) {
        if (merged != null && merged.leftBehind == null && bytes >> 20 > MOST_MEGABYTES) {
            merged.leftBehind = "allocates more than " + MOST_MEGABYTES + " MB";
        }
    }

    /** False once the test is lost whatever another run may show, or if it did not run at all. */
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
