package dev.mocklesstester.core.run;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.before.Against;
import dev.mocklesstester.core.before.OldBuild;
import dev.mocklesstester.core.before.Since;
import dev.mocklesstester.core.before.TestClasspath;
import dev.mocklesstester.core.engine.Before;
import dev.mocklesstester.core.engine.Engine;
import dev.mocklesstester.core.engine.Request;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.Budget;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.StateFolder;
import dev.mocklesstester.core.options.Option;
import dev.mocklesstester.core.options.Options;
import dev.mocklesstester.core.report.DiffReport;
import dev.mocklesstester.core.verify.Apply;
import dev.mocklesstester.core.verify.Verdicts;
import dev.mocklesstester.core.verify.Verification;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The steps of {@code diff}, for a plugin to call in this order with the {@link ModuleLock} held. The plugin runs the
 * {@link Verification} before {@link #accept}, and calls {@link DiffReport#finish} after the last module.
 */
public final class Diff {
    private Diff() {}

    /** Finds what would stop the run, removes the last run's results, and saves the job for the other steps. */
    public static void prepare(Job job) {
        Disk.delete(job.work().diff());
        job.work().clearVerification();
        Since.clear(job);
        checkOptions(job.options());
        Preflight.checkUnsharded(job, "diff");
        job.key().ifPresent(job.project().testJvm::withhold);
        Preflight.checkJdk(job);
        StateFolder.open(job.stateDir(), job.console());
        Engine.prepare(job);
        job.save();
    }

    public static void buildOldRevision(Job job, OldBuild build) {
        if (job.options().find(Option.SINCE).isPresent()) {
            Since.build(job, build);
        }
    }

    /** Has the engine compare the two sides, and reports. Returns whether it has staged tests for verification. */
    public static boolean compare(Job job, TestClasspath now, Against.Resolver resolver, Supplier<Budget> budget) {
        boolean hasRevision = job.options().find(Option.SINCE).isPresent();
        try {
            Optional<Before> before = hasRevision ? Since.find(job, now) : Against.find(job, now, resolver);
            // A skipped module takes its turn too, so that its share of the time goes to the others.
            budget.get()
                    .inTurn(
                            job,
                            new long[2],
                            (time, spending) -> before.ifPresent(old -> Engine.run(job, Request.diff(job, old, time))));
            if (before.isEmpty()) {
                job.console()
                        .info("Skipped, as " + job.project().name
                                + (hasRevision
                                        ? " had no classes at " + job.options().get(Option.SINCE)
                                        : " and its dependencies have no class of "
                                                + job.options().get(Option.AGAINST)));
                return false;
            }
        } finally {
            Since.clear(job);
        }
        DiffReport.write(job);
        if (!job.options().get(Option.ACCEPT)) {
            return false;
        }
        Verification.begin(job);
        return true;
    }

    /** Adds the verified tests to the suite. */
    public static void accept(Job job) {
        Verdicts verdicts = Verdicts.read(job.work());
        Apply.run(job, verdicts);
        DiffReport.accepted(job, verdicts);
    }

    private static void checkOptions(Options options) {
        boolean hasRevision = options.find(Option.SINCE).isPresent();
        if (hasRevision && options.find(Option.AGAINST).isPresent()) {
            throw new MocklessException("diff compares with one old side, but both {option:since} and"
                    + " {option:against} are set. Remove one; an empty value takes back what the build file sets.");
        }
        if (!hasRevision && options.find(Option.AGAINST).isEmpty()) {
            throw new MocklessException("diff needs an old side to compare with. Pass {option:since=REVISION}, such as"
                    + " main or HEAD, or {option:against=JAR} with a jar, a classes folder or group:artifact:version.");
        }
    }
}
