package dev.mocklesstester.core.run;

import dev.mocklesstester.core.engine.Engine;
import dev.mocklesstester.core.engine.Refreshed;
import dev.mocklesstester.core.engine.Request;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.report.RefreshReport;
import dev.mocklesstester.core.verify.Apply;
import dev.mocklesstester.core.verify.Verdicts;
import dev.mocklesstester.core.verify.Verification;

/**
 * The steps of {@code refresh}, for a plugin to call with the {@link ModuleLock} held, and with the {@link Verification}
 * between them. They use no stored state, and leave the last run's report alone.
 */
public final class Refresh {
    private Refresh() {}

    /** Has the engine work out the changes and write them to the work folder, then starts their verification. */
    public static void stage(Job job) {
        job.key().ifPresent(job.project().testJvm::withhold);
        Preflight.checkJdk(job);
        Disk.delete(Refreshed.folder(job.work()));
        job.work().clearVerification();
        Engine.prepare(job);
        Engine.run(job, Request.refresh(job));
        LeakedValues.report(job).hideInRefreshResult(Refreshed.file(job.work()));
        job.save();
        Verification.begin(job);
    }

    /** Applies the verified changes to the source tree, and reports them. */
    public static void apply(Job job) {
        Verdicts verdicts = Verdicts.read(job.work());
        Apply.run(job, verdicts);
        RefreshReport.write(job, verdicts);
    }
}
