package dev.mocklesstester.maven;

import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.ModuleLock;
import dev.mocklesstester.core.run.Gaps;
import dev.mocklesstester.core.verify.Baseline;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Lists what is left to test, most valuable first. */
@Mojo(name = "gaps", requiresDependencyResolution = ResolutionScope.TEST, threadSafe = true)
@Execute(phase = LifecyclePhase.PROCESS_TEST_CLASSES, lifecycle = "gaps")
public final class GapsMojo extends ModuleMojo {
    @Override
    void run(Job job, ModuleBuild build) {
        ModuleLock.during(job.work(), () -> {
            if (Gaps.prepare(job)) {
                Baseline.measureCoverage(job, new Surefire(build, job));
                Gaps.list(job, () -> GenerateMojo.budget(build.session()));
            }
        });
    }
}
