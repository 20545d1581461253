package dev.mocklesstester.gradle;

import dev.mocklesstester.core.run.Steps;
import dev.mocklesstester.core.verify.Verification;
import org.gradle.api.DefaultTask;
import org.gradle.api.provider.Property;
import org.gradle.api.services.BuildService;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** Has the engine generate tests into the work folder. */
@UntrackedTask(because = "its results belong to one run")
public abstract class SearchTask extends DefaultTask implements Step {
    @Internal
    public abstract Property<BuildService<?>> getTurns();

    /** How many projects of this build generate tests, and so share its time. */
    @Internal
    public abstract Property<Integer> getModules();

    /** Whether the build runs {@code mocklessAggregate}, which takes its tests from the shards and does not search. */
    @Internal
    public abstract Property<Boolean> getAggregates();

    @TaskAction
    public void search() {
        if (getAggregates().getOrElse(false)) {
            Step.run(this, Verification::begin);
            return;
        }
        Step.run(
                this,
                job -> Steps.search(
                        job,
                        () -> SearchTurns.take(getTurns().get(), getModules().get())));
    }
}
