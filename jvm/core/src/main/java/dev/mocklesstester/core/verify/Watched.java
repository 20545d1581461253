package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.io.ClassFiles;
import dev.mocklesstester.core.job.Deadline;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.options.Option;
import dev.mocklesstester.core.watch.TestWatch;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Runs the build's runner under time limits. Each method returns why the run broke down or was stopped, if it was. */
final class Watched {
    /** However short the run, a test may take this long. */
    private static final double LEAST_PATIENCE_SECONDS = 60;

    /** Beside generated tests, a test may take this many times as long as the slowest class did without them. */
    private static final double SLOWDOWN = 3;

    private Watched() {}

    /** Runs the existing tests with no overall limit, but stops a single test that takes all of {@code maxMinutes}. */
    static Optional<String> existingTests(Job job, Supplier<Optional<String>> run) {
        double limit = job.options().get(Option.MAX_MINUTES) * 60;
        double patience = limit == 0 ? Double.POSITIVE_INFINITY : Math.max(LEAST_PATIENCE_SECONDS, limit);
        return watch(job, patience, Long.MAX_VALUE, run);
    }

    static Optional<String> verification(Job job, Supplier<Optional<String>> run) {
        double slowest =
                Baseline.read(job.work()).secondsByClass().values().stream().reduce(0.0, Math::max);
        double patience = LEAST_PATIENCE_SECONDS + SLOWDOWN * slowest;
        return watch(job, patience, Deadline.of(job.work()).epochMillis(), run);
    }

    private static Optional<String> watch(Job job, double seconds, long deadline, Supplier<Optional<String>> run) {
        List<Path> folders = new ArrayList<>(job.project().testClassDirs);
        folders.add(job.work().verifyClasses());
        TestWatch watch = new TestWatch(job.work(), Duration.ofMillis((long) (seconds * 1000)), deadline);
        return watch.during(ClassFiles.in(folders).keySet(), run);
    }
}
