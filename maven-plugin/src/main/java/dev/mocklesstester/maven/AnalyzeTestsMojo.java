package dev.mocklesstester.maven;

import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.run.Steps;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Measures the existing and the generated tests. */
@Mojo(name = "analyze-tests", requiresDependencyResolution = ResolutionScope.TEST, threadSafe = true)
@Execute(phase = LifecyclePhase.PROCESS_TEST_CLASSES)
public final class AnalyzeTestsMojo extends ModuleMojo {
    @Override
    boolean onlyReadsTests() {
        return true;
    }

    @Override
    void run(Job job, ModuleBuild build) {
        Steps.analyzeTests(job);
    }
}
