package dev.mocklesstester.gradle;

import dev.mocklesstester.core.run.Refresh;
import java.util.List;
import org.gradle.api.DefaultTask;
import org.gradle.api.Project;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.SourceSetContainer;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.TaskContainer;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.options.Option;

/** {@code mocklessRefresh} and the tasks before it. None of them depends on the task that compiles the tests. */
public final class RefreshTasks {
    private static final String REFRESH = "mocklessRefresh";

    private RefreshTasks() {}

    static void register(Project project, MocklessExtension extension) {
        TaskProvider<Apply> refresh = project.getTasks().register(REFRESH, Apply.class, task -> {
            MocklessPlugin.describe(task, "Brings generated tests up to date with changed code.");
            Step.wire(task);
            ModuleLocks.wire(task);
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
            ModuleLocks.wire(task);
        });
        new VerificationTasks(project, extension, stage, false).register(REFRESH, List.of(), List.of(refresh));
        // Compile the tests after the refresh, so that `gradle mocklessRefresh test` runs the refreshed ones.
        String suite = MocklessPlugin.suite(project, extension);
        project.getExtensions()
                .getByType(SourceSetContainer.class)
                .named(suite::equals)
                .configureEach(tests ->
                        tasks.named(tests.getCompileJavaTaskName()).configure(task -> task.mustRunAfter(refresh)));
    }

    /** The first step. It has the engine write the refreshed files to the work folder. */
    @UntrackedTask(because = "its results belong to one run")
    public abstract static class Stage extends ModelTask implements ModuleLocks.User {
        @TaskAction
        public void stage() {
            ModuleLocks.begin(this, Refresh::stage);
        }
    }

    /** The task that users name. It changes the source tree, and reports. */
    @UntrackedTask(because = "its results belong to one run")
    public abstract static class Apply extends DefaultTask implements ModuleLocks.User {
        @Internal
        @Option(option = "classes", description = "Comma-separated globs over class names.")
        public abstract Property<String> getClasses();

        @TaskAction
        public void apply() {
            Step.run(this, Refresh::apply);
            ModuleLocks.release(this);
        }
    }
}
