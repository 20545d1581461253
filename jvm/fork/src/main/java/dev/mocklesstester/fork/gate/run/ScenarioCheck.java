package dev.mocklesstester.fork.gate.run;

import dev.mocklesstester.fork.driver.Driver;
import dev.mocklesstester.fork.gate.Reply;
import dev.mocklesstester.fork.program.Recordings;
import dev.mocklesstester.guard.Comparisons;
import dev.mocklesstester.guard.Reads;
import dev.mocklesstester.guard.Scenario;
import dev.mocklesstester.guard.Source;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Finds the tests of one class whose path or assertions depend on the clock, chance, the environment or the
 * machine. It records what each test reads, and runs it again in every {@link Scenario} of those sources.
 *
 * <p>A read that a static field remembers is made only once, but serves every later test. For such a source all the
 * tests are run, in a new loader for each scenario.
 */
final class ScenarioCheck {
    /** A series of scenarios may define this many bytes of classes in new loaders. Costly tests get fewer. */
    private static final long BYTES_PER_SERIES = 6 << 20;

    private static final int FEWEST_SCENARIOS = 4;

    private final String testClass;
    private final Driver driver;
    private final Supplier<TestLoader> newLoader;
    private final TestRunner runner;
    private final Reply.End end = new Reply.End();

    /** The tests still to be run. A test is removed once the guard stops it, or its path depends on a read. */
    private final Set<String> undecided = new LinkedHashSet<>();

    private final Map<Source, String> rememberedReads = new EnumMap<>(Source.class);

    ScenarioCheck(TestRunner runner, String testClass, Driver driver, Supplier<TestLoader> newLoader) {
        this.runner = runner;
        this.testClass = testClass;
        this.driver = driver;
        this.newLoader = newLoader;
    }

    /** Checks these test methods, and reports each run of one to the engine as an outcome of its own. */
    Reply.End check(List<String> methods) throws ReflectiveOperationException {
        undecided.addAll(methods);
        TestLoader loader = newLoader.get();
        try {
            Map<String, Reads> first = record(loader);
            if (first.values().stream()
                    .allMatch(reads ->
                            reads.sources().isEmpty() && reads.missingFiles().isEmpty())) {
                return end;
            }
            Map<String, Reads> again = record(loader);
            reportMissingFiles(first, again);
            for (Source source : Source.values()) {
                Map<String, String> readers = new HashMap<>();
                for (String method : undecided) {
                    Reads reads = again.get(method);
                    if (reads.count(source) > 0) {
                        readers.put(method, reads.describe(source));
                    }
                    if (first.get(method).count(source) > reads.count(source)) {
                        rememberedReads.putIfAbsent(source, first.get(method).describe(source));
                    }
                }
                for (List<Scenario> series : Scenario.seriesFor(source)) {
                    runInOneLoader(series, source, readers, loader);
                    if (rememberedReads.containsKey(source)) {
                        runInNewLoaders(affordable(series, loader.bytesDefined()), source, readers);
                    }
                }
            }
        } finally {
            loader.discard();
        }
        return end;
    }

    private Map<String, Reads> record(TestLoader loader) throws ReflectiveOperationException {
        Map<String, Reads> byMethod = new HashMap<>();
        for (String method : List.copyOf(undecided)) {
            Attempt attempt = new Attempt(method);
            byMethod.put(method, Recordings.readsOf(() -> attempt.run(loader)));
            // The ordinary run has already reported the failures that need no scenario.
            attempt.outcome.failures.clear();
            report(attempt.outcome);
        }
        return byMethod;
    }

    /** Reports the files sought in vain. One sought only in the first run may be cached, so it counts for all tests. */
    private void reportMissingFiles(Map<String, Reads> first, Map<String, Reads> again) {
        Set<String> remembered = new HashSet<>();
        first.values().forEach(reads -> remembered.addAll(reads.missingFiles()));
        again.values().forEach(reads -> remembered.removeAll(reads.missingFiles()));
        for (String method : undecided) {
            Reply.Outcome outcome = blank(method);
            outcome.missingFiles.addAll(remembered);
            outcome.missingFiles.addAll(again.get(method).missingFiles());
            runner.report(outcome);
        }
    }

    private void runInOneLoader(List<Scenario> series, Source source, Map<String, String> readers, TestLoader loader)
            throws ReflectiveOperationException {
        Map<String, Comparisons> earlier = new HashMap<>();
        for (Scenario scenario : series) {
            for (String method : List.copyOf(undecided)) {
                if (readers.containsKey(method)) {
                    judge(runIn(scenario, loader, method), source, readers.get(method), earlier);
                }
            }
        }
    }

    /** Uses a new loader for each scenario. Failed tests still run, so that caches always fill in the same order. */
    private void runInNewLoaders(List<Scenario> series, Source source, Map<String, String> readers)
            throws ReflectiveOperationException {
        List<String> methods = List.copyOf(undecided);
        Map<String, Comparisons> earlier = new HashMap<>();
        for (Scenario scenario : series) {
            TestLoader loader = newLoader.get();
            try {
                for (String method : methods) {
                    Attempt attempt = runIn(scenario, loader, method);
                    if (scenario.isMadeUp() && attempt.failedToLink) {
                        // A class that does not load with made-up answers fails any test, so do not blame this one.
                        runner.report(blank(method));
                    } else {
                        judge(attempt, source, readers.getOrDefault(method, rememberedReads.get(source)), earlier);
                    }
                }
            } finally {
                loader.discard();
            }
        }
    }

    private void judge(Attempt attempt, Source source, String read, Map<String, Comparisons> earlier) {
        Reply.Outcome outcome = blank(attempt.outcome.method);
        Comparisons before = earlier.put(outcome.method, attempt.comparisons);
        boolean hasFailed = attempt.outcome.blocked != null
                || attempt.outcome.failures.stream().anyMatch(failure -> !failure.assertion);
        if (hasFailed || before != null && !attempt.comparisons.follows(before, source)) {
            outcome.dependsOn = read;
        } else if (!attempt.outcome.failures.isEmpty()) {
            outcome.failures.addAll(attempt.outcome.failures);
            outcome.failures.forEach(failure -> failure.movesWith = read);
        }
        report(outcome);
    }

    private void report(Reply.Outcome outcome) {
        if (outcome.blocked != null || outcome.dependsOn != null) {
            undecided.remove(outcome.method);
        }
        runner.report(outcome);
    }

    private Attempt runIn(Scenario scenario, TestLoader loader, String method) throws ReflectiveOperationException {
        Attempt attempt = new Attempt(method);
        attempt.comparisons = Recordings.comparisonsIn(scenario, () -> attempt.run(loader));
        return attempt;
    }

    /** Picks as many scenarios as the cost of a loader allows, spread evenly and with both ends of the series. */
    private static List<Scenario> affordable(List<Scenario> series, long bytesPerLoader) {
        long count = Math.max(FEWEST_SCENARIOS, BYTES_PER_SERIES / Math.max(1, bytesPerLoader));
        if (count >= series.size()) {
            return series;
        }
        List<Scenario> chosen = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            chosen.add(series.get((int) (i * (series.size() - 1L) / (count - 1))));
        }
        return chosen;
    }

    private static Reply.Outcome blank(String method) {
        Reply.Outcome outcome = new Reply.Outcome();
        outcome.method = method;
        return outcome;
    }

    private final class Attempt {
        final String method;
        Reply.Outcome outcome;
        Comparisons comparisons;
        boolean failedToLink;

        Attempt(String method) {
            this.method = method;
        }

        void run(TestLoader loader) throws ReflectiveOperationException {
            GuardedRun guarded = runner.runOne(driver, loader.loadClass(testClass), method, 1);
            end.spoiled |= guarded.jvmSpoiled;
            failedToLink = guarded.failedToLink;
            outcome = guarded.merged != null ? guarded.merged : blank(method);
        }
    }
}
