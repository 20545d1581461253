package dev.mocklesstester.gradle;

import dev.mocklesstester.core.run.Steps;
import org.gradle.api.DefaultTask;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** The last step of {@code mocklessAggregate}. It shares {@link GenerateTask}'s steps, with shards for the search. */
@UntrackedTask(because = "its results belong to one run")
public abstract class AggregateTask extends DefaultTask implements Step {
    @TaskAction
    public void apply() {
        Step.run(this, Steps::apply);
    }
}
