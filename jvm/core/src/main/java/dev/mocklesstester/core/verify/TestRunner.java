package dev.mocklesstester.core.verify;

import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;

/**
 * The build's own test runner, with its settings and include patterns. A run leaves JUnit XML files below
 * {@code reports}, and returns the runner's message only if it broke down: a failing test is not that.
 */
public interface TestRunner {
    /** The property that has Jupiter run tests side by side. */
    String JUPITER_IN_PARALLEL = "junit.jupiter.execution.parallel.enabled";

    /** Returns the settings that select tests, such as include patterns and tags. A change makes the baseline stale. */
    String selectionSettings();

    /** Whether the build would not run its tests, say for {@code -DskipTests}. Then only generated ones are run. */
    default boolean isSwitchedOff() {
        return false;
    }

    /** Says which tests the build runs in another step than this runner's, so that they are not counted. */
    default Optional<String> testsNotCounted(Set<String> testClassesNotRun) {
        return Optional.empty();
    }

    /** The suite files that say which classes run, if the build has any. */
    default Optional<TestNgSuites> suites() {
        return Optional.empty();
    }

    /** Runs every existing test, with the job's {@code baselineAgentArgument}. */
    Optional<String> runExisting(Path reports);

    /** Runs these existing top-level classes once more. A runner that cannot single them out may run others too. */
    default Optional<String> runAgain(Set<String> existing, Path reports) {
        return runExisting(reports);
    }

    /** Runs these top-level classes one by one in one JVM, forwards and backwards, so each follows every other. */
    Optional<String> runTogether(Set<String> generated, Set<String> existing, Path reports);
}
