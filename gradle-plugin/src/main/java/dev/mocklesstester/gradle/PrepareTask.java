package dev.mocklesstester.gradle;

import dev.mocklesstester.core.run.Steps;
import org.gradle.api.provider.Property;
import org.gradle.api.services.BuildService;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** The first step: checks the set-up, and saves the job that the later tasks read. */
@UntrackedTask(because = "its results belong to one run")
public abstract class PrepareTask extends ModelTask {
    @Internal
    public abstract Property<BuildService<?>> getTurns();

    @TaskAction
    public void prepare() {
        // The service is made on first use, and that starts the build's clock.
        getTurns().get();
        Step.reporting(() -> {
            Step.workFolder(this).dropJob();
            job().ifPresent(Steps::prepare);
        });
    }
}
