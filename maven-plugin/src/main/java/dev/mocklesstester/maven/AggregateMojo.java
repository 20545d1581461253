package dev.mocklesstester.maven;

import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.ModuleLock;
import dev.mocklesstester.core.run.Steps;
import dev.mocklesstester.core.verify.Baseline;
import dev.mocklesstester.core.verify.Verification;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Joins the results of the shards, verifies them together and writes the tests. */
@Mojo(name = "aggregate", requiresDependencyResolution = ResolutionScope.TEST, threadSafe = true)
@Execute(phase = LifecyclePhase.PROCESS_TEST_CLASSES)
public final class AggregateMojo extends ModuleMojo {
    @Override
    void run(Job job, ModuleBuild build) {
        job.excludeFromCoverage(JacocoSettings.exclusions(build.project()));
        ModuleLock.during(job.work(), () -> {
            Steps.joinShards(job);
            Surefire surefire = new Surefire(build, job);
            Baseline.measure(job, surefire);
            Verification.begin(job);
            verify(job, build, surefire);
            Steps.apply(job);
        });
    }
}
