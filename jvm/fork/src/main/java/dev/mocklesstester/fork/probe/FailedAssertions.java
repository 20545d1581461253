package dev.mocklesstester.fork.probe;

import java.util.ArrayList;
import java.util.List;

/** Collects the failed assertions of a test that was rewritten to go on after them. */
public final class FailedAssertions {
    private static final List<AssertionError> FAILURES = new ArrayList<>();

    private FailedAssertions() {}

    public static synchronized void add(AssertionError failure) {
        FAILURES.add(failure);
    }

    public static synchronized List<AssertionError> take() {
        List<AssertionError> taken = new ArrayList<>(FAILURES);
        FAILURES.clear();
        return taken;
    }
}
