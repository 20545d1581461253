package dev.mocklesstester.gradle;

import dev.mocklesstester.core.BuildTool;
import dev.mocklesstester.core.Console;
import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.WorkFolder;
import java.util.function.Consumer;
import org.gradle.api.GradleException;
import org.gradle.api.Task;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.tasks.Internal;

/** A task that is one step of a goal. It is an interface because some steps extend Gradle's own task types. */
public interface Step extends Task {
    @Internal
    DirectoryProperty getBuildDirectory();

    /** Makes a task run whenever the goal's first task has left a job, and never come from a cache. */
    static Step wire(Step task) {
        task.getBuildDirectory().set(task.getProject().getLayout().getBuildDirectory());
        task.getOutputs().upToDateWhen(self -> false);
        task.getOutputs().doNotCacheIf("its results belong to one run", self -> true);
        task.onlyIf("the project has classes and is not skipped", self -> workFolder((Step) self)
                .hasJob());
        return task;
    }

    static WorkFolder workFolder(Step task) {
        return new WorkFolder(task.getBuildDirectory().get().getAsFile().toPath());
    }

    static void run(Step task, Consumer<Job> step) {
        reporting(() -> step.accept(Job.load(workFolder(task), console(task))));
    }

    static void reporting(Runnable work) {
        try {
            work.run();
        } catch (MocklessException e) {
            throw new GradleException(BuildTool.GRADLE.spell(e.getMessage()), e.getCause());
        }
    }

    static Console console(Task task) {
        return new Console() {
            @Override
            public void info(String line) {
                task.getLogger().lifecycle(line);
            }

            @Override
            public void warn(String line) {
                task.getLogger().warn(line);
            }
        };
    }
}
