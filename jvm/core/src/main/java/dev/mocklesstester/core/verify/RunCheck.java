package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.Wording;
import dev.mocklesstester.core.engine.ChangeSet.Action;
import dev.mocklesstester.core.engine.ChangeSet.Change;
import dev.mocklesstester.core.job.Deadline;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.Skip;
import dev.mocklesstester.core.job.SkipCode;
import dev.mocklesstester.core.verify.Amendments.Cause;
import dev.mocklesstester.core.watch.TestWatch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Runs the staged files with the build's runner, together with existing tests. Usually one run is enough. When an existing
 * test breaks or the runner dies, bisecting the files and then their tests finds the culprits, and the others are kept.
 */
final class RunCheck implements Bisection<Change> {
    /** If the runner breaks down on this many files and has never finished a run, the runner itself is at fault. */
    private static final int BREAKDOWNS_BEFORE_GIVING_UP = 3;

    /** This many runs find one harmful test among 128. A file that needs more is withheld whole. */
    private static final int MOST_RUNS_PER_FILE = 14;

    /** The method names under which runners report a failure of a class's initialiser or of its class-wide set-up. */
    private static final Set<String> WHOLE_CLASS = Set.of("", "initializationError", "executionError", "classMethod");

    private final Job job;
    private final TestRunner runner;
    private final Verdicts verdicts;
    private final Amendments amendments;
    private final Deadline deadline;
    private final TestWatch watch;
    private final Map<String, Integer> runsByClass = new HashMap<>();
    private final Set<String> failingWithoutOurs;
    private final SortedSet<String> neighbours;
    private int rounds;
    private int breakdowns;
    private boolean anyRoundFinished;
    private boolean haveRunNeighboursAlone;

    RunCheck(Job job, Verdicts verdicts, TestRunner runner) {
        Baseline baseline = Baseline.read(job.work());
        this.job = job;
        this.runner = runner;
        this.verdicts = verdicts;
        this.amendments = new Amendments(job, verdicts);
        this.deadline = Deadline.of(job.work());
        this.watch = TestWatch.ofVerification(job, baseline.secondsByClass.values());
        this.failingWithoutOurs = new TreeSet<>(baseline.failing);
        this.neighbours = Neighbours.of(verdicts.candidates(), baseline.secondsByClass, deadline.secondsLeft());
    }

    void run() {
        List<Change> files = verdicts.candidates();
        // Do not run files with no test to verify: fakes, and rewritten files whose tests are all known to fail.
        files.removeIf(file -> file.tests.isEmpty());
        passing(List.of(), files);
        // Each file that did not pass has been withheld by now.
        verdicts.candidates().forEach(file -> verdicts.of(file).hasPassed = true);
        verdicts.haveRun = true;
    }

    @Override
    public Optional<List<Change>> check(List<Change> cleared, List<Change> suspects) {
        if (withholdIfLate(suspects)) {
            return Optional.of(List.of());
        }
        Round round = new Round(Bisection.joined(cleared, suspects));
        if (round.harm(suspects).isPresent()) {
            runNeighboursAlone();
        }
        if (withholdIfLate(suspects)) {
            return Optional.of(List.of());
        }
        Optional<Skip> harm = round.harm(suspects);
        int tests = testsIn(suspects);
        List<Change> rest = new ArrayList<>(suspects);
        rest.removeIf(file -> !amendments.drop(file, round.failuresOf(file)));
        boolean anyFailed = testsIn(rest) < tests;
        // What is left of a file has to pass without the tests that it lost.
        if (anyFailed && (harm.isPresent() || rest.stream().anyMatch(round::hasFailures))) {
            return Optional.of(passing(cleared, rest));
        }
        if (harm.isEmpty()) {
            rest.removeIf(file -> !amendments.drop(file, round.testsNotRun(file)));
            return Optional.of(rest);
        }
        if (suspects.size() > 1) {
            return Optional.empty();
        }
        boolean isLeft = dropHarmfulTests(cleared, suspects.get(0), harm.get(), round);
        return Optional.of(isLeft ? passing(cleared, suspects) : List.of());
    }

    /** Withholds the files if the deadline has passed, since a run that it cut short says nothing about them. */
    private boolean withholdIfLate(List<Change> files) {
        if (!deadline.hasPassed()) {
            return false;
        }
        files.forEach(file -> verdicts.withhold(file, Deadline.skip()));
        return true;
    }

    /** Drops the tests that break the runner or another test. Returns false if the whole file is withheld. */
    private boolean dropHarmfulTests(List<Change> cleared, Change file, Skip harm, Round round) {
        if (file.action != Action.ADD) {
            verdicts.withhold(file, harm);
            return false;
        }
        HarmfulTests search = new HarmfulTests(Bisection.joined(cleared, List.of(file)), file);
        if (file.tests.size() > 1) {
            search.passingByHalves(List.of(), file.tests);
            search.compiled.leaveOut(List.of());
        }
        if (withholdIfLate(List.of(file))) {
            return false;
        }
        if (!search.hasGivenUp() && !search.found.isEmpty() && amendments.drop(file, search.found)) {
            return true;
        }
        blame(file, harm, round);
        return false;
    }

    /** Finds, once, the existing tests that fail without ours too: they are flaky, or need a test that was left out. */
    private void runNeighboursAlone() {
        if (haveRunNeighboursAlone || neighbours.isEmpty() || deadline.hasPassed()) {
            return;
        }
        haveRunNeighboursAlone = true;
        SortedMap<String, String> failing = new Round(List.of()).newFailures(test -> true);
        if (!failing.isEmpty() && !deadline.hasPassed()) {
            failingWithoutOurs.addAll(failing.keySet());
            verdicts.notes.add("These existing tests passed at first, but failed when run again without any"
                    + " generated test, so they may be flaky or depend on order: "
                    + Wording.some(failing.keySet()));
        }
    }

    private void blame(Change file, Skip harm, Round round) {
        verdicts.withhold(file, harm);
        if (!anyRoundFinished && ++breakdowns == BREAKDOWNS_BEFORE_GIVING_UP) {
            throw new MocklessException("The build's test runner breaks down whichever test it is given: "
                    + Wording.excerpt(round.breakdown.orElseThrow()) + "\nFix that and run again. The source tree is"
                    + " unchanged, and the unverified tests are in "
                    + job.display(job.work().staged()) + ".");
        }
    }

    private static int testsIn(List<Change> files) {
        return files.stream().mapToInt(file -> file.tests.size()).sum();
    }

    /** Finds the tests of one file that break the runner or another test, by running ever fewer of them. */
    private final class HarmfulTests implements Bisection<String> {
        final List<Cause> found = new ArrayList<>();
        final CompiledTests compiled;
        private final List<Change> filesToRun;
        private final Change file;

        HarmfulTests(List<Change> filesToRun, Change file) {
            this.filesToRun = filesToRun;
            this.file = file;
            this.compiled = new CompiledTests(job.work(), file);
        }

        boolean hasGivenUp() {
            return runsByClass.getOrDefault(file.testClass, 0) > MOST_RUNS_PER_FILE;
        }

        @Override
        public Optional<List<String>> check(List<String> cleared, List<String> suspects) {
            runsByClass.merge(file.testClass, 1, Integer::sum);
            if (hasGivenUp() || deadline.hasPassed()) {
                return Optional.of(List.of());
            }
            List<String> others = new ArrayList<>(file.tests);
            others.removeAll(Bisection.joined(cleared, suspects));
            compiled.leaveOut(others);
            Optional<Skip> harm = new Round(filesToRun).harm(List.of(file));
            if (harm.isEmpty()) {
                return Optional.of(suspects);
            }
            if (suspects.size() > 1) {
                return Optional.empty();
            }
            found.add(Cause.test(suspects.get(0), harm.get()));
            return Optional.of(List.of());
        }
    }

    /** One run of some staged files with the existing tests that {@link Neighbours} chose, in each order. */
    private final class Round {
        final Path reports = job.work().verify().resolve("round-" + ++rounds);
        final Optional<String> breakdown;
        final TestResults results;

        Round(List<Change> files) {
            Set<String> ours =
                    files.stream().map(file -> file.testClass).collect(Collectors.toCollection(TreeSet::new));
            breakdown = watch.during(job.testClasses(), () -> runner.runTogether(ours, neighbours, reports));
            results = TestResults.read(job, reports);
            for (Change file : files) {
                verdicts.of(file).seconds = results.seconds.getOrDefault(file.testClass, 0.0);
                if (file.action == Action.REWRITE) {
                    // Ignore the tests that the change does not list. They are hand-written or known to fail.
                    results.failures.keySet().removeIf(test -> isIn(file, test) && !isOwn(file, test));
                }
            }
            anyRoundFinished |= breakdown.isEmpty();
        }

        boolean hasFailures(Change file) {
            return !newFailures(test -> isIn(file, test)).isEmpty();
        }

        List<Cause> failuresOf(Change file) {
            List<Cause> causes = new ArrayList<>();
            newFailures(test -> isOwn(file, test)).forEach((test, message) -> {
                Skip why = new Skip(
                        SkipCode.FAILS_IN_BUILD,
                        "under the build's runner, " + test + " fails: " + message,
                        "The results are in " + job.display(reports) + ". Look for a setting of the runner, or an"
                                + " existing test, that changes how the class behaves.");
                causes.add(Cause.test(methodOf(test), why));
            });
            return causes;
        }

        List<Cause> testsNotRun(Change file) {
            List<Cause> causes = new ArrayList<>();
            for (String method : file.tests) {
                String test = file.testClass + "#" + method;
                if (!results.passed(test)) {
                    Skip why = new Skip(
                            SkipCode.NOT_RUN_BY_BUILD,
                            "the build's runner did not run " + test + ", or skipped it.",
                            "Make the runner's include patterns and tag filters take it, or fit it to them with"
                                    + " {option:testSuffix=SUFFIX} or {option:tag=TAG}.");
                    causes.add(Cause.test(method, why));
                }
            }
            return causes;
        }

        /** Returns what went wrong outside the listed tests of these files: the runner broke down, or another test failed. */
        Optional<Skip> harm(List<Change> suspects) {
            String nextStep = "The results are in " + job.display(reports) + ". If a method changes shared state,"
                    + " keep tests away from it with {option:neverCall=Class#method}.";
            if (breakdown.isPresent()) {
                String reason = "the build's runner broke down on its test: " + Wording.excerpt(breakdown.get());
                return Optional.of(new Skip(SkipCode.RUNNER_BROKE_DOWN, reason, nextStep));
            }
            return newFailures(test -> suspects.stream().noneMatch(file -> isOwn(file, test))).entrySet().stream()
                    .findFirst()
                    .map(failure -> new Skip(
                            SkipCode.BREAKS_OTHER_TEST,
                            "when its test runs too, " + failure.getKey() + " fails: " + failure.getValue(),
                            nextStep));
        }

        SortedMap<String, String> newFailures(Predicate<String> counts) {
            SortedMap<String, String> failures = new TreeMap<>(results.failures);
            failures.keySet().removeIf(test -> failingWithoutOurs.contains(test) || !counts.test(test));
            return failures;
        }

        private boolean isIn(Change file, String test) {
            return TestResults.topLevelClassOf(test).equals(file.testClass);
        }

        /** Returns whether the change lists this test, or the name stands for a failure of the whole class. */
        private boolean isOwn(Change file, String test) {
            return test.startsWith(file.testClass + "#")
                    && (file.tests.contains(methodOf(test)) || WHOLE_CLASS.contains(methodOf(test)));
        }

        private String methodOf(String test) {
            return test.substring(test.indexOf('#') + 1);
        }
    }
}
