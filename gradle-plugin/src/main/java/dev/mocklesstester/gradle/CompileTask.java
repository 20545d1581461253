package dev.mocklesstester.gradle;

import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.verify.ExcludedPaths;
import dev.mocklesstester.core.verify.Verification;
import java.util.ArrayList;
import java.util.List;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.compile.JavaCompile;
import org.gradle.work.DisableCachingByDefault;
import org.gradle.work.InputChanges;

/** A {@code JavaCompile} of the staged files, which compiles again without the tests that it rejects. */
@DisableCachingByDefault(because = "its results belong to one run")
public abstract class CompileTask extends JavaCompile implements Step {
    @Override
    @TaskAction
    protected void compile(InputChanges inputs) {
        List<String> stated = getOptions().getAllCompilerArgs();
        Step.run(
                this,
                job -> Verification.compile(job, () -> {
                    List<String> fitted = new ArrayList<>(stated);
                    fitted.replaceAll(argument -> ExcludedPaths.fitted(job, argument));
                    getOptions().getCompilerArgumentProviders().clear();
                    getOptions().setCompilerArgs(fitted);
                    Disk.emptyFolder(job.work().verifyClasses());
                    return TaskOutput.ofFailure(this, () -> super.compile(inputs));
                }));
    }
}
