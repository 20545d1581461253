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
import dev.mocklesstester.core.verify.Apply;
import dev.mocklesstester.core.verify.Baseline;
import dev.mocklesstester.core.verify.DroppedTests;
import dev.mocklesstester.core.verify.Verdicts;
import dev.mocklesstester.core.verify.Verification;
import java.time.Instant;
import java.util.function.Supplier;

/**
 * The steps of {@code generate}, for a plugin to call in this order with the {@link ModuleLock} held. The plugin runs the
 * {@link Verification} before {@link #apply}. {@code aggregate} starts with {@link #joinShards}, and has no search.
 */
public final class Steps {
    private Steps() {}

    /**
     * Finds what would stop the run before any time is spent, and saves the job for the other steps.
     *
     * @return false if the other steps have nothing to do in this module
     */
    public static boolean prepare(Job job) {
        Preflight.checkBuild(job);
        Preflight.checkModel(job);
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
        Engine.run(job, Request.aggregate(job));
        job.save();
    }

    /** Has the engine generate tests into the work folder, then starts their verification. */
    public static void search(Job job, Supplier<Budget> budget) {
        Baseline baseline = Baseline.read(job.work());
        budget.get().inTurn(job, baseline.interval, (time, spending) -> {
            time.deadline(Instant.now()).ifPresent(end -> Deadline.set(job.work(), end));
            Request request = Request.generate(job, time, spending)
                    .withBaseline(baseline.exec, baseline.failing, baseline.notRun);
            baseline.testClasses(job).ifPresent(request::withExistingTests);
            Engine.run(job, request);
        });
        Verification.begin(job);
    }

    /** Moves the verified files into the source tree, and reports. */
    public static void apply(Job job) {
        Verdicts verdicts = Verdicts.read(job.work());
        DroppedTests.correctFigures(job, verdicts);
        Apply.run(job, verdicts);
        Baseline.carryOver(job, verdicts);
        Report.write(job, verdicts);
    }

    /** Runs the {@code inspect} goal. It leaves the last run's report alone. */
    public static void inspect(Job job) {
        job.key().ifPresent(job.project().testJvm::withhold);
        StateFolder.open(job.stateDir(), job.console());
        Preflight.checkJdk(job);
        Engine.prepare(job);
        Engine.run(job, Request.inspect(job));
    }

    /** Runs the {@code analyze-tests} goal. It leaves the last run's report alone. */
    public static void analyzeTests(Job job) {
        StateFolder.open(job.stateDir(), job.console());
        Engine.run(job, Request.analyzeTests(job));
        job.console().info("Every test and measure: " + job.display(job.work().testProfile()));
    }
}
