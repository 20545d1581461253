package dev.mocklesstester.gate.bridge;

import java.util.ArrayList;
import java.util.List;

/** Where a test with softened assertions leaves their failures. */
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
