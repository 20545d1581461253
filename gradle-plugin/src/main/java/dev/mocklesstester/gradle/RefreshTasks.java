package dev.mocklesstester.gradle;

import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.ModuleLock;
import dev.mocklesstester.core.job.WorkFolder;
import dev.mocklesstester.core.run.Refresh;
import dev.mocklesstester.core.verify.TestRunner;
import java.io.File;
import java.util.function.Consumer;
import org.gradle.api.DefaultTask;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.SourceSetContainer;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.TaskContainer;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.compile.JavaCompile;
import org.gradle.api.tasks.options.Option;
import org.gradle.work.DisableCachingByDefault;
import org.gradle.work.InputChanges;

/** {@code mocklessRefresh} and the tasks before it. None of them depends on the task that compiles the tests. */
public final class RefreshTasks {
    private static final String REFRESH = "mocklessRefresh";

    private RefreshTasks() {}

    static void register(Project project, MocklessExtension extension) {
        TaskProvider<Apply> refresh = project.getTasks().register(REFRESH, Apply.class, task -> {
            MocklessPlugin.describe(task, "Brings generated tests up to date with changed code.");
            Step.wire(task);
        });
        project.afterEvaluate(evaluated -> registerSteps(project, extension, refresh));
    }

    private static void registerSteps(Project project, MocklessExtension extension, TaskProvider<Apply> refresh) {
        TaskContainer tasks = project.getTasks();
        TaskProvider<Stage> stage = tasks.register(REFRESH + "Stage", Stage.class, task -> {
            MocklessPlugin.wiring(project, extension).describeProjectWithoutTestClasses(task);
            task.getOptions()
                    .set(MocklessPlugin.options(
                            project, extension, refresh.get().getClasses()));
        });
        TaskCopies chain = MocklessPlugin.chainAfter(project, extension, stage);
        FormatTasks.append(chain, REFRESH);
        chain.append(tasks.register(REFRESH + "Compile", Compile.class, task -> {
            ProjectWiring wiring = MocklessPlugin.wiring(project, extension);
            Step.wire(task);
            wiring.copyCompileSettings(task);
            task.setClasspath(wiring.withoutTestClasses(task.getClasspath()));
        }));
        CheckTasks.append(chain, REFRESH);
        chain.append(tasks.register(REFRESH + "Style", Style.class, Step::wire));
        chain.append(tasks.register(REFRESH + "Verify", Verify.class, task -> {
            ProjectWiring wiring = MocklessPlugin.wiring(project, extension);
            Step.wire(task);
            wiring.copyTestSettingsWithoutTestClasses(task);
            File classes = Step.workFolder(task).verifyClasses().toFile();
            task.setTestClassesDirs(project.files(classes));
            task.setClasspath(project.files(classes, wiring.withoutTestClasses(task.getClasspath())));
        }));
        refresh.configure(task -> task.dependsOn(chain.last()));
        // So that `gradle mocklessRefresh test` compiles the refreshed tests.
        String suite = extension.getTestSuite().getOrElse(SourceSet.TEST_SOURCE_SET_NAME);
        project.getExtensions()
                .getByType(SourceSetContainer.class)
                .named(suite::equals)
                .configureEach(tests ->
                        tasks.named(tests.getCompileJavaTaskName()).configure(task -> task.mustRunAfter(refresh)));

        project.getGradle().getTaskGraph().whenReady(graph -> {
            // Builds often say dependsOn(tasks.withType(Test)), which must not set off a refresh.
            for (TaskProvider<? extends Task> step : chain.chain) {
                if (graph.hasTask(MocklessPlugin.pathOf(project, step.getName()))
                        && !graph.hasTask(MocklessPlugin.pathOf(project, REFRESH))) {
                    step.get().setEnabled(false);
                }
            }
        });
    }

    /** Each step locks the module by itself, so that a later {@code mocklessGenerate} in the same build can. */
    private static void locked(Step task, Consumer<Job> step) {
        Step.run(task, job -> ModuleLock.during(job.work(), () -> step.accept(job)));
    }

    /** Has the engine stage the new files. */
    @UntrackedTask(because = "its results belong to one run")
    public abstract static class Stage extends ModelTask {
        @TaskAction
        public void stage() {
            Step.reporting(() -> {
                WorkFolder work = Step.workFolder(this);
                if (work.hasJob()) {
                    ModuleLock.during(work, work::dropJob);
                }
                job().ifPresent(job -> ModuleLock.during(work, () -> Refresh.stage(job)));
            });
        }
    }

    /** Compiles them, with the test sources that they need. */
    @DisableCachingByDefault(because = "its results belong to one run")
    public abstract static class Compile extends JavaCompile implements Step {
        @Override
        @TaskAction
        protected void compile(InputChanges inputs) {
            locked(this, job -> Refresh.compile(job, CompileTask.compiler(this, job, () -> super.compile(inputs))));
        }
    }

    /** Weighs what the copies of the project's checks have said of them. */
    @UntrackedTask(because = "its results belong to one run")
    public abstract static class Style extends DefaultTask implements Step {
        @TaskAction
        public void review() {
            locked(this, job -> Refresh.checkStyle(job, Findings.take(job)));
        }
    }

    /** Runs them. */
    @DisableCachingByDefault(because = "its results belong to one run")
    public abstract static class Verify extends RunnerTask {
        @Override
        void step(Job job, TestRunner runner) {
            ModuleLock.during(job.work(), () -> Refresh.test(job, runner));
        }
    }

    /** The one that users name: changes the source tree, and reports. */
    @UntrackedTask(because = "its results belong to one run")
    public abstract static class Apply extends DefaultTask implements Step {
        @Internal
        @Option(option = "classes", description = "Comma-separated globs over class names.")
        public abstract Property<String> getClasses();

        @TaskAction
        public void apply() {
            locked(this, Refresh::apply);
        }
    }
}
