package dev.mocklesstester.core.run;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.engine.Engine;
import dev.mocklesstester.core.engine.Request;
import dev.mocklesstester.core.job.Budget;
import dev.mocklesstester.core.job.Deadline;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.StateFolder;
import dev.mocklesstester.core.options.Option;
import dev.mocklesstester.core.report.Report;
import dev.mocklesstester.core.report.ReportFiles;
import dev.mocklesstester.core.verify.Amendments;
import dev.mocklesstester.core.verify.Apply;
import dev.mocklesstester.core.verify.Baseline;
import dev.mocklesstester.core.verify.CompileCheck;
import dev.mocklesstester.core.verify.Formatting;
import dev.mocklesstester.core.verify.RunCheck;
import dev.mocklesstester.core.verify.StyleCheck;
import dev.mocklesstester.core.verify.StyleReview;
import dev.mocklesstester.core.verify.TestCompiler;
import dev.mocklesstester.core.verify.TestRunner;
import dev.mocklesstester.core.verify.Verdicts;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;

/**
 * What a plugin calls, with the {@link ModuleLock} held. {@code generate} is the steps from {@link #prepare} to
 * {@link #apply}, in this order. {@code aggregate} has {@link #joinShards} for the first, and only offers for a search.
 */
public final class Steps {
    /**
     * A round formats, compiles and checks the staged files. One that amends a file calls for another, and so does a
     * run that drops a test. What the round after the run rejects is withheld whole.
     */
    public static final int ROUNDS_BEFORE_THE_RUN = 2;

    private Steps() {}

    /**
     * Finds what would stop the run before any time is spent, and saves the job for the other steps.
     *
     * @return false if they have nothing to do in this module
     */
    public static boolean prepare(Job job) {
        Preflight.checkSettings(job);
        job.key().ifPresent(job.project().testJvm::withhold);
        StateFolder.open(job.stateDir(), job.console());
        LeakedValues.report(job);
        job.work().clear();
        ReportFiles.clear(job.work());
        Engine.prepare(job);
        if (!Preflight.findsClasses(job)) {
            return false;
        }
        job.save();
        return true;
    }

    /** Stages the tests of all shards. It comes first, so that a missing shard is named before any time is spent. */
    public static void joinShards(Job job) {
        if (job.options().find(Option.SHARD).isPresent()) {
            throw new MocklessException("aggregate joins all shards, but {option:shard} is set. Leave it out.");
        }
        Preflight.checkBuild(job);
        StateFolder.open(job.stateDir(), job.console());
        job.work().clear();
        ReportFiles.clear(job.work());
        Engine.load(job);
        Engine.run(job, Request.aggregate(job));
        job.save();
    }

    /** Learns what the existing tests cover, and which of them fail. */
    public static void baseline(Job job, TestRunner runner) {
        Baseline.measure(job, runner);
    }

    /** Has the engine stage tests. */
    public static void search(Job job, Supplier<Budget> budget) {
        Baseline baseline = Baseline.read(job.work());
        budget.get().inTurn(job, baseline.interval(), (time, spending) -> {
            time.deadline(Instant.now()).ifPresent(end -> Deadline.set(job.work(), end));
            Request request = Request.generate(job, time, spending)
                    .withBaseline(baseline.exec().orElse(null), baseline.failing(), baseline.notRun());
            baseline.testClasses(job).ifPresent(request::withExistingTests);
            Engine.run(job, request);
        });
        offer(job);
    }

    /** Puts the staged files where the formatter and the compiler look for them. */
    public static void offer(Job job) {
        Verdicts.begin(job);
    }

    /** The steps between {@link #offer} and {@link #apply}, for a build tool that can do them all from one place. */
    public static void verify(
            Job job, Runnable formatter, TestCompiler compiler, List<StyleCheck> checks, TestRunner runner) {
        for (int round = 0; round <= ROUNDS_BEFORE_THE_RUN; round++) {
            if (round == ROUNDS_BEFORE_THE_RUN) {
                test(job, runner);
            }
            if (!Verdicts.areSettled(job.work())) {
                formatter.run();
                compile(job, compiler);
                checkStyle(job, checks);
            }
        }
    }

    /**
     * Drops the staged tests that the build's compiler rejects. Before this step, a plugin may have the project's
     * formatter work on the work folder's {@code verifySources}.
     */
    public static void compile(Job job, TestCompiler compiler) {
        Formatting.adopt(job);
        CompileCheck.run(job, compiler);
    }

    /** Ends a round. Mends or drops the staged tests that the build's style checks reject. */
    public static void checkStyle(Job job, List<StyleCheck> checks) {
        StyleReview.run(job, checks);
    }

    /** Drops the staged tests that do not pass under the build's runner, or that break an existing test. */
    public static void test(Job job, TestRunner runner) {
        RunCheck.run(job, runner);
        runner.suites().ifPresent(suites -> suites.noteUnnamed(job));
    }

    /** Moves the verified files into the source tree, and reports. */
    public static void apply(Job job) {
        Verdicts verdicts = Verdicts.read(job.work());
        Amendments.measureAgain(job, verdicts);
        job.work().discardVerifyClasses();
        Apply.run(job, verdicts);
        Report.write(job, verdicts);
    }

    /** The whole of {@code inspect}. It leaves the last run's report alone. */
    public static void inspect(Job job) {
        job.key().ifPresent(job.project().testJvm::withhold);
        StateFolder.open(job.stateDir(), job.console());
        Preflight.checkJdk(job);
        Engine.prepare(job);
        Engine.run(job, Request.inspect(job));
    }

    /** The whole of {@code analyze-tests}. It leaves the last run's report alone. */
    public static void analyzeTests(Job job) {
        StateFolder.open(job.stateDir(), job.console());
        Engine.load(job);
        Engine.run(job, Request.analyzeTests(job));
        job.console().info("Every test and measure: " + job.display(job.work().testProfile()));
    }
}
