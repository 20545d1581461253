package dev.mocklesstester.gradle;

import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.verify.TestRunner;
import dev.mocklesstester.core.verify.Verification;
import org.gradle.work.DisableCachingByDefault;

/** Runs the staged tests together with existing ones. */
@DisableCachingByDefault(because = "its results belong to one run")
public abstract class VerifyTask extends RunnerTask {
    @Override
    void step(Job job, TestRunner runner) {
        Verification.test(job, runner);
    }
}
