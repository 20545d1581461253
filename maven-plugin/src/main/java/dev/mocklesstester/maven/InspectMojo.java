package dev.mocklesstester.maven;

import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.run.Steps;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Shows what is known about a class: ways to build it, usages, call order and paths. */
@Mojo(name = "inspect", requiresDependencyResolution = ResolutionScope.TEST, threadSafe = true)
@Execute(phase = LifecyclePhase.PROCESS_TEST_CLASSES)
public final class InspectMojo extends ModuleMojo {
    @Override
    void run(Job job, ModuleBuild build) {
        Steps.inspect(job);
    }
}
