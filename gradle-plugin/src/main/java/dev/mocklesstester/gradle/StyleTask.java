package dev.mocklesstester.gradle;

import dev.mocklesstester.core.verify.Verification;
import org.gradle.api.DefaultTask;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** Amends or withholds the staged files that the copies of the project's style checks have rejected. */
@UntrackedTask(because = "its results belong to one run")
public abstract class StyleTask extends DefaultTask implements Step {
    @TaskAction
    public void review() {
        Step.run(this, job -> Verification.checkStyle(job, Findings.take(job)));
    }
}
