package dev.mocklesstester.gradle;

import dev.mocklesstester.core.run.Steps;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** Measures the existing and the generated tests. */
@UntrackedTask(because = "its results belong to one run")
public abstract class AnalyzeTestsTask extends ModelTask {
    @Override
    boolean onlyReadsTests() {
        return true;
    }

    @TaskAction
    public void analyze() {
        Step.reporting(() -> job().ifPresent(Steps::analyzeTests));
    }
}
