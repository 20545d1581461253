package dev.mocklesstester.gradle;

import dev.mocklesstester.core.job.ModuleLock;
import dev.mocklesstester.core.job.WorkFolder;
import dev.mocklesstester.core.run.Steps;
import org.gradle.api.provider.Property;
import org.gradle.api.services.BuildService;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** The first step: checks the set-up, and saves the job that the later tasks read. */
@UntrackedTask(because = "its results belong to one run")
public abstract class PrepareTask extends ModelTask implements JacocoScope {
    @Internal
    public abstract Property<BuildService<?>> getTurns();

    @Internal
    public abstract Property<BuildService<?>> getLocks();

    /** Whether the chain ends in {@code mocklessAggregate}. */
    @Internal
    public abstract Property<Boolean> getAggregates();

    @TaskAction
    public void prepare() {
        // The service is made on first use, and that starts the build's clock.
        getTurns().get();
        Step.reporting(() -> {
            WorkFolder work = Step.workFolder(this);
            // A project that is skipped gets no work folder just for a lock.
            boolean hadJob = work.hasJob();
            if (hadJob) {
                lock(work);
                work.dropJob();
            }
            job().ifPresent(job -> {
                if (!hadJob) {
                    lock(work);
                }
                JacocoScope.applyTo(this, job);
                if (getAggregates().getOrElse(false)) {
                    Steps.joinShards(job);
                } else {
                    Steps.prepare(job);
                }
            });
        });
    }

    private void lock(WorkFolder work) {
        ModuleLocks.releaseAtEnd(getLocks().get(), ModuleLock.take(work)::close);
    }
}
