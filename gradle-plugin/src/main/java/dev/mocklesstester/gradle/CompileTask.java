package dev.mocklesstester.gradle;

import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.run.Steps;
import dev.mocklesstester.core.verify.ExcludedPaths;
import dev.mocklesstester.core.verify.TestCompiler;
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
        Step.run(this, job -> Steps.compile(job, compiler(this, job, () -> super.compile(inputs))));
    }

    /** @param javac the action of {@code JavaCompile} itself */
    static TestCompiler compiler(JavaCompile task, Job job, Runnable javac) {
        List<String> stated = task.getOptions().getAllCompilerArgs();
        return () -> {
            List<String> fitted = new ArrayList<>(stated);
            fitted.replaceAll(argument -> ExcludedPaths.fitted(job, argument));
            task.getOptions().getCompilerArgumentProviders().clear();
            task.getOptions().setCompilerArgs(fitted);
            Disk.emptyFolder(job.work().verifyClasses());
            return TaskOutput.ofFailure(task, javac);
        };
    }
}
