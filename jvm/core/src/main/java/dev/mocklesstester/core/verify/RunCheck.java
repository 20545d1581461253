package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.Wording;
import dev.mocklesstester.core.engine.Generation.StagedFile;
import dev.mocklesstester.core.job.Deadline;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.Skip;
import dev.mocklesstester.core.job.SkipCode;
import dev.mocklesstester.core.verify.Amendments.Cause;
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
 * Runs the staged files with the build's runner, together with existing tests. Usually that is one round. When an
 * existing test breaks or the runner dies, halving the files and then their tests finds the culprits, so that the others
 * are kept.
 */
public final class RunCheck {
    /** With this many files blamed for a breakdown, and no round finished, the runner itself is at fault. */
    private static final int BREAKDOWNS_BEFORE_GIVING_UP = 3;

    /** Enough to find one harmful test among 128. A file that needs more is harmful throughout. */
    private static final int MOST_PROBES_PER_FILE = 14;

    /** What the runners call a failure of a class's initialiser, or of its set-up for all tests. */
    private static final Set<String> WHOLE_CLASS = Set.of("", "initializationError", "executionError", "classMethod");

    private final Job job;
    private final TestRunner runner;
    private final Verdicts verdicts;
    private final Amendments amendments;
    private final Deadline deadline;
    private final Map<String, Integer> probes = new HashMap<>();
    private final Set<String> notOurFault;
    private final SortedSet<String> neighbours;
    private int rounds;
    private int breakdowns;
    private boolean anyRoundFinished;
    private boolean controlled;

    private RunCheck(Job job, TestRunner runner, Verdicts verdicts, List<StagedFile> files) {
        Baseline baseline = Baseline.read(job.work());
        this.job = job;
        this.runner = runner;
        this.verdicts = verdicts;
        this.amendments = new Amendments(job, verdicts);
        this.deadline = Deadline.of(job.work());
        this.notOurFault = new TreeSet<>(baseline.failing());
        this.neighbours = Neighbours.of(files, baseline.secondsByClass(), deadline.secondsLeft());
    }

    public static void run(Job job, TestRunner runner) {
        Verdicts verdicts = Verdicts.read(job.work());
        List<StagedFile> files = verdicts.candidates(job.work());
        verdicts.pass(new RunCheck(job, runner, verdicts, files).sift(List.of(), files));
        verdicts.save(job.work());
        CompileCheck.offer(job, verdicts.candidates(job.work()));
    }

    /** Those of {@code files} that pass, and do no harm, together with the ones already {@code kept}. */
    private List<StagedFile> sift(List<StagedFile> kept, List<StagedFile> files) {
        if (files.isEmpty() || isOutOfTime(files)) {
            return List.of();
        }
        Round round = new Round(joined(kept, files));
        if (round.harm(files).isPresent() && !controlled && !neighbours.isEmpty() && !deadline.hasPassed()) {
            runNeighboursAlone();
        }
        if (isOutOfTime(files)) {
            return List.of();
        }
        Optional<Skip> harm = round.harm(files);
        int tests = newTestsIn(files);
        List<StagedFile> rest = new ArrayList<>(files);
        rest.removeIf(file -> !round.dropFailures(file));
        boolean anyFailed = newTestsIn(rest) < tests;
        // What is left of a file has to pass without the tests that it lost.
        if (anyFailed && (harm.isPresent() || rest.stream().anyMatch(round::hasFailures))) {
            return sift(kept, rest);
        }
        if (harm.isEmpty()) {
            rest.removeIf(file -> !round.dropAbsentees(file));
            return rest;
        }
        if (files.size() == 1) {
            return dropHarmfulTests(kept, files.get(0), harm.get(), round) ? sift(kept, files) : List.of();
        }
        List<StagedFile> first = sift(kept, files.subList(0, files.size() / 2));
        return joined(first, sift(joined(kept, first), files.subList(files.size() / 2, files.size())));
    }

    /** A run that the deadline cut short says nothing of its files. */
    private boolean isOutOfTime(List<StagedFile> files) {
        if (!deadline.hasPassed()) {
            return false;
        }
        files.forEach(file -> verdicts.withhold(file, Deadline.skip()));
        return true;
    }

    /** Whether anything is left of the file. */
    private boolean dropHarmfulTests(List<StagedFile> kept, StagedFile file, Skip harm, Round round) {
        Suspects suspects = new Suspects(kept, file);
        suspects.halve(List.of(), file.newTests, harm);
        suspects.compiled.leaveOut(List.of());
        if (isOutOfTime(List.of(file))) {
            return false;
        }
        if (suspects.isSettled() && !suspects.culprits.isEmpty() && amendments.drop(file, suspects.culprits)) {
            return true;
        }
        blame(file, harm, round);
        return false;
    }

    /** An existing test that is flaky, or that needs a test we left out, fails without ours too. */
    private void runNeighboursAlone() {
        controlled = true;
        SortedMap<String, String> failing = new Round(List.of()).newFailures(test -> true);
        if (!failing.isEmpty() && !deadline.hasPassed()) {
            notOurFault.addAll(failing.keySet());
            verdicts.notes()
                    .add("These existing tests passed at first, but failed when run again without any"
                            + " generated test, so they may be flaky or depend on order: "
                            + Wording.some(failing.keySet()));
        }
    }

    private void blame(StagedFile file, Skip harm, Round round) {
        verdicts.withhold(file, harm);
        if (!anyRoundFinished && ++breakdowns == BREAKDOWNS_BEFORE_GIVING_UP) {
            throw new MocklessException("The build's test runner breaks down whichever test it is given: "
                    + Wording.excerpt(round.breakdown.orElseThrow()) + "\nMend that and run again. The source tree is"
                    + " unchanged, and the unverified tests are in "
                    + job.display(job.work().staged()) + ".");
        }
    }

    private static int newTestsIn(List<StagedFile> files) {
        return files.stream().mapToInt(file -> file.newTests.size()).sum();
    }

    private static <T> List<T> joined(List<T> first, List<T> second) {
        List<T> all = new ArrayList<>(first);
        all.addAll(second);
        return all;
    }

    private static SortedSet<String> namesOf(List<StagedFile> files) {
        return files.stream().map(file -> file.testClass).collect(Collectors.toCollection(TreeSet::new));
    }

    /** Finds the tests of one file that do harm, by running its class with ever fewer of them. */
    private final class Suspects {
        final List<Cause> culprits = new ArrayList<>();
        final CompiledTests compiled;
        private final List<StagedFile> kept;
        private final StagedFile file;

        Suspects(List<StagedFile> kept, StagedFile file) {
            this.kept = kept;
            this.file = file;
            this.compiled = new CompiledTests(job.work(), file);
        }

        boolean isSettled() {
            return probes.getOrDefault(file.testClass, 0) <= MOST_PROBES_PER_FILE;
        }

        /** The harmless ones of {@code tests}, which together with the {@code cleared} ones do this harm. */
        List<String> halve(List<String> cleared, List<String> tests, Skip harm) {
            if (tests.size() == 1) {
                culprits.add(Cause.test(tests.get(0), harm));
                return List.of();
            }
            List<String> first = probe(cleared, tests.subList(0, tests.size() / 2));
            return joined(first, probe(joined(cleared, first), tests.subList(tests.size() / 2, tests.size())));
        }

        private List<String> probe(List<String> cleared, List<String> tests) {
            probes.merge(file.testClass, 1, Integer::sum);
            if (!isSettled() || deadline.hasPassed()) {
                return List.of();
            }
            List<String> others = new ArrayList<>(file.newTests);
            others.removeAll(joined(cleared, tests));
            compiled.leaveOut(others);
            Optional<Skip> harm = new Round(joined(kept, List.of(file))).harm(List.of(file));
            return harm.isEmpty() ? tests : halve(cleared, tests, harm.get());
        }
    }

    /** One run of some staged files with the neighbours, in each order. */
    private final class Round {
        final Path reports = job.work().verify().resolve("round-" + ++rounds);
        final Optional<String> breakdown;
        final TestResults results;

        Round(List<StagedFile> files) {
            breakdown = Watched.verification(job, () -> runner.runTogether(namesOf(files), neighbours, reports));
            results = TestResults.read(job, reports);
            verdicts.noteSeconds(results.seconds);
            anyRoundFinished |= breakdown.isEmpty();
        }

        boolean hasFailures(StagedFile file) {
            return !newFailures(test -> TestResults.topLevelClassOf(test).equals(file.testClass))
                    .isEmpty();
        }

        /** Whether anything is left of the file. */
        boolean dropFailures(StagedFile file) {
            List<Cause> causes = new ArrayList<>();
            newFailures(test -> isOwn(file, test)).forEach((test, message) -> {
                Skip why = new Skip(
                        SkipCode.FAILS_IN_BUILD,
                        "under the build's runner, " + test + " fails: " + message,
                        "The results are in " + job.display(reports) + ". Look for a setting of the runner, or an"
                                + " existing test, that changes how the class behaves.");
                causes.add(Cause.test(methodOf(test), why));
            });
            return causes.isEmpty() || amendments.drop(file, causes);
        }

        /** Whether anything is left of the file. */
        boolean dropAbsentees(StagedFile file) {
            List<Cause> causes = new ArrayList<>();
            for (String method : file.newTests) {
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
            return causes.isEmpty() || amendments.drop(file, causes);
        }

        /** What went wrong outside the new tests of these files. */
        Optional<Skip> harm(List<StagedFile> suspects) {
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
            failures.keySet().removeIf(test -> notOurFault.contains(test) || !counts.test(test));
            return failures;
        }

        /** Whether it is one of the file's new tests, or stands for its whole class. */
        private boolean isOwn(StagedFile file, String test) {
            return test.startsWith(file.testClass + "#")
                    && (file.newTests.contains(methodOf(test)) || WHOLE_CLASS.contains(methodOf(test)));
        }

        private String methodOf(String test) {
            return test.substring(test.indexOf('#') + 1);
        }
    }
}
