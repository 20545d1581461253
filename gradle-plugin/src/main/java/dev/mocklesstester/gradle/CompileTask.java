package dev.mocklesstester.gradle;

import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.run.Steps;
import java.util.Optional;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.compile.JavaCompile;
import org.gradle.work.DisableCachingByDefault;
import org.gradle.work.InputChanges;

/** A {@code JavaCompile} of the staged files, which compiles again without those that it rejects. */
@DisableCachingByDefault(because = "its results belong to one run")
public abstract class CompileTask extends JavaCompile implements Step {
    @Override
    @TaskAction
    protected void compile(InputChanges inputs) {
        Step.run(
                this,
                job -> Steps.compile(job, () -> {
                    Disk.emptyFolder(job.work().verifyClasses());
                    try {
                        super.compile(inputs);
                        return Optional.empty();
                    } catch (RuntimeException e) {
                        return Optional.of(String.valueOf(e.getMessage()));
                    }
                }));
    }
}
