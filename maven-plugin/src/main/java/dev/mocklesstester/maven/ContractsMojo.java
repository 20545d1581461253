package dev.mocklesstester.maven;

import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.run.Contracts;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Looks for crashes and for breaches of the JDK's contracts and the project's Javadoc, each with a failing test. */
@Mojo(name = "contracts", requiresDependencyResolution = ResolutionScope.TEST, threadSafe = true)
@Execute(phase = LifecyclePhase.PROCESS_TEST_CLASSES)
public final class ContractsMojo extends ModuleMojo {
    @Override
    void run(Job job, ModuleBuild build) {
        Contracts.check(job, () -> GenerateMojo.budget(build.session()));
    }
}
