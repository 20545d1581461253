package dev.mocklesstester.gradle;

import dev.mocklesstester.core.run.Steps;
import org.gradle.api.provider.Property;
import org.gradle.api.services.BuildService;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** The first step of generating. It checks the set-up, and saves the job that the later tasks read. */
@UntrackedTask(because = "its results belong to one run")
public abstract class PrepareTask extends ModelTask implements JacocoScope, ModuleLocks.User {
    @Internal
    public abstract Property<BuildService<?>> getTurns();

    /** Whether the chain ends in {@code mocklessAggregate}. */
    @Internal
    public abstract Property<Boolean> getAggregates();

    @TaskAction
    public void prepare() {
        // Create SearchTurns now, since maxMinutes is counted from its creation.
        getTurns().get();
        ModuleLocks.begin(this, job -> {
            JacocoScope.applyTo(this, job);
            if (getAggregates().getOrElse(false)) {
                Steps.joinShards(job);
            } else {
                Steps.prepare(job);
            }
        });
    }
}
