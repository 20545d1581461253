package dev.mocklesstester.gradle;

import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.verify.Baseline;
import dev.mocklesstester.core.verify.TestRunner;
import org.gradle.work.DisableCachingByDefault;

/** Runs the existing tests with the JaCoCo agent, unless their coverage is known. */
@DisableCachingByDefault(because = "its results belong to one run")
public abstract class BaselineTask extends RunnerTask {
    @Override
    void step(Job job, TestRunner runner) {
        jvmArgs(job.baselineAgentArgument());
        Baseline.measure(job, runner);
    }
}
