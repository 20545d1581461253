package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.Wording;
import dev.mocklesstester.core.engine.ChangeSet.Change;
import dev.mocklesstester.core.engine.Tools;
import dev.mocklesstester.core.io.ClassFiles;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.WorkFolder;
import dev.mocklesstester.core.options.Option;
import dev.mocklesstester.core.watch.TestWatch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jacoco.core.data.ExecutionDataWriter;

/** What the existing tests cover, and which of them fail before any test is generated. */
public final class Baseline {
    /** The JaCoCo execution file of the existing tests, or null if there is none. */
    public Path exec;

    private boolean isSwitchedOff;
    public SortedSet<String> failing = new TreeSet<>();
    SortedMap<String, Double> secondsByClass = new TreeMap<>();

    /** Methods of test classes that the run never entered, as {@code Class#method}. */
    public SortedSet<String> notRun = new TreeSet<>();

    /** What the report should say about the measurement. */
    public List<String> notes = new ArrayList<>();

    /** The start and end of the measurement, in epoch milliseconds. That time does not count against the budget. */
    public long[] interval = new long[2];

    /** The runner's settings that select tests, or null unless the build itself ran all tests for this baseline. */
    private String selectionSettings;

    /** The baseline's folder in the state folder, or null if it is not cached. */
    Path cacheEntry;

    /** Measures the baseline before tests are generated, and warns of those that fail already. */
    public static void measure(Job job, TestRunner runner) {
        Baseline baseline = measureCoverage(job, runner);
        if (!baseline.failing.isEmpty()) {
            job.console()
                    .warn("Before any test was generated, " + Wording.count(baseline.failing.size(), "existing test")
                            + " failed: " + Wording.some(baseline.failing)
                            + ". The run goes on, and will not fix that.");
        }
    }

    /** Leaves the baseline in the work folder. The tests run only if something that they depend on has changed. */
    public static Baseline measureCoverage(Job job, TestRunner runner) {
        long start = System.currentTimeMillis();
        Disk.emptyFolder(job.work().baseline());
        Baseline baseline = new Baseline();
        Optional<Path> given = job.path(Option.BASELINE_EXEC);
        baseline.isSwitchedOff = runner.isSwitchedOff();
        if (baseline.isSwitchedOff) {
            job.console()
                    .warn("The build has switched its tests off, so the existing ones are not run, and new ones may"
                            + " repeat them. Switch them on to have them counted.");
        }
        if (given.isPresent()) {
            baseline.exec = given.get();
            baseline.notRun = TestsNotRun.in(given.get(), job.project().testClassDirs);
        } else if (!job.options().get(Option.IGNORE_EXISTING_TESTS) && !baseline.isSwitchedOff) {
            if (!ClassFiles.in(job.project().testClassDirs).isEmpty()) {
                baseline = cachedOrRun(job, runner);
                Set<String> others =
                        new TreeSet<>(ClassFiles.in(job.project().testClassDirs).keySet());
                others.removeIf(name -> !name.equals(ClassFiles.topLevel(name)));
                others.removeAll(baseline.secondsByClass.keySet());
                runner.testsNotCounted(others).ifPresent(baseline.notes::add);
            }
            // Null keeps carryOver from adding the new tests' coverage, as a TestNG suite file may not name them.
            baseline.selectionSettings = runner.suites().isEmpty() ? runner.selectionSettings() : null;
        }
        baseline.interval = new long[] {start, System.currentTimeMillis()};
        Json.write(job.work().baselineResults(), baseline);
        return baseline;
    }

    /**
     * Stores the next run's baseline, which is this one plus the files that were just written, so that the next run
     * need not run any test. It also stores which files were withheld, so that they are not verified again.
     */
    public static void carryOver(Job job, Verdicts verdicts) {
        List<Change> written = job.options().get(Option.DRY_RUN) ? List.of() : verdicts.verified();
        Baseline baseline = read(job.work());
        try {
            if (baseline.cacheEntry != null) {
                Rejections.remember(job, baseline.cacheEntry, verdicts);
            }
            if (!written.isEmpty()
                    && baseline.selectionSettings != null
                    && job.project().testSourceRoots.contains(job.outputDir())) {
                Rejections.remember(job, storeWith(job, baseline, written, verdicts), verdicts);
            }
        } catch (MocklessException e) {
            job.console().warn(e.getMessage() + " The next run measures the existing tests again.");
        }
    }

    /** Reads the saved baseline. It is empty if {@link #measure} was skipped, as by Gradle without tests. */
    public static Baseline read(WorkFolder work) {
        Path file = work.baselineResults();
        return Files.exists(file) ? Json.read(file, Baseline.class) : new Baseline();
    }

    /** Whether the existing tests were left out, by the build or by an option. */
    public boolean ignoresTests(Job job) {
        return exec == null && (isSwitchedOff || job.options().get(Option.IGNORE_EXISTING_TESTS));
    }

    /** Gives the top-level classes that the build ran, or nothing if the user supplied the coverage file. */
    public Optional<Set<String>> testClasses(Job job) {
        boolean known = isSwitchedOff
                || job.options().get(Option.IGNORE_EXISTING_TESTS)
                || job.path(Option.BASELINE_EXEC).isEmpty();
        return known ? Optional.of(secondsByClass.keySet()) : Optional.empty();
    }

    private static Baseline cachedOrRun(Job job, TestRunner runner) {
        BaselineCache cache = new BaselineCache(job, runner.selectionSettings());
        Path exec = job.work().baselineExec();
        Optional<BaselineCache.Entry> known = cache.find(exec).filter(entry -> stillFail(job, runner, entry.failing));
        Baseline baseline = known.isPresent() ? new Baseline() : run(job, runner);
        if (known.isPresent()) {
            job.console().info("The existing tests and their code are unchanged; reusing their coverage");
            baseline.secondsByClass = known.get().secondsByClass;
            baseline.failing = known.get().failing;
            baseline.notRun = known.get().notRun;
            baseline.cacheEntry = known.get().folder;
        } else {
            BaselineCache.Entry entry = new BaselineCache.Entry();
            entry.secondsByClass = baseline.secondsByClass;
            entry.failing = baseline.failing;
            entry.notRun = baseline.notRun;
            entry.setExec(Files.exists(exec) ? Disk.read(exec) : new byte[0]);
            baseline.cacheEntry = cache.store(entry, null);
        }
        baseline.exec = Files.exists(exec) ? exec : null;
        return baseline;
    }

    /** Returns whether exactly these tests fail again. The cause may have passed, such as a server that was down. */
    private static boolean stillFail(Job job, TestRunner runner, SortedSet<String> failing) {
        if (failing.isEmpty()) {
            return true;
        }
        job.console().info("Running the existing tests that failed last time");
        Set<String> classes = new TreeSet<>();
        failing.forEach(test -> classes.add(TestResults.topLevelClassOf(test)));
        Path reports = job.work().baseline().resolve("failed-last-time");
        return resultsOf(job, reports, () -> runner.runAgain(classes, reports))
                .failures
                .keySet()
                .equals(failing);
    }

    private static Baseline run(Job job, TestRunner runner) {
        job.console().info("Running the existing tests to see what they cover");
        // Delete what a stale cache entry has left there, because JaCoCo's agent appends to the file.
        Disk.delete(job.work().baselineExec());
        Path reports = job.work().baseline().resolve("reports");
        TestResults results = resultsOf(job, reports, () -> runner.runExisting(reports));
        Baseline baseline = new Baseline();
        baseline.failing.addAll(results.failures.keySet());
        baseline.secondsByClass.putAll(results.seconds);
        baseline.notRun = TestsNotRun.in(job.work().baselineExec(), job.project().testClassDirs);
        // A test that passed was run, even if JaCoCo has no trace of it. That happens when its first line throws the
        // exception that it expects.
        baseline.notRun.removeIf(results::passed);
        return baseline;
    }

    private static TestResults resultsOf(Job job, Path reports, Supplier<Optional<String>> run) {
        Tools.unpackJacocoAgent(job.work().jacocoAgent());
        TestWatch.ofExistingTests(job).during(job.testClasses(), run).ifPresent(breakdown -> {
            // Delete the runner's result files, because their messages and system properties may hold secrets.
            Disk.delete(reports);
            throw new MocklessException("The existing tests could not be run, before any test was generated: "
                    + Wording.excerpt(breakdown) + "\nFix that first, or pass {option:ignoreExistingTests=true}.");
        });
        return TestResults.read(job, reports);
    }

    private static Path storeWith(Job job, Baseline baseline, List<Change> written, Verdicts verdicts) {
        BaselineCache.Entry entry = new BaselineCache.Entry();
        entry.secondsByClass.putAll(baseline.secondsByClass);
        entry.failing = baseline.failing;
        entry.notRun = baseline.notRun;
        List<Path> execs = new ArrayList<>();
        Optional.ofNullable(baseline.exec).ifPresent(execs::add);
        for (Change file : written) {
            execs.add(file.exec);
            entry.secondsByClass.put(file.testClass, verdicts.of(file).seconds);
            entry.added.add(file.testClass);
            file.fakes.forEach(fake -> entry.added.add(fake.className()));
        }
        entry.setExec(merged(execs));
        // Keep the old entry too. If the new tests go into a pull request, the next checkout may well be without them.
        return new BaselineCache(job, baseline.selectionSettings).store(entry, baseline.cacheEntry);
    }

    private static byte[] merged(List<Path> execs) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            ClassFiles.coverageIn(execs).getExecutionDataStore().accept(new ExecutionDataWriter(bytes));
        } catch (IOException e) {
            throw MocklessException.io("merge the tests' JaCoCo execution data", e);
        }
        return bytes.toByteArray();
    }
}
