package dev.mocklesstester.gate.run;

import dev.mocklesstester.gate.Reply;
import java.util.Optional;

/** The outcomes of several runs of one test, as one. */
final class Repeats {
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
