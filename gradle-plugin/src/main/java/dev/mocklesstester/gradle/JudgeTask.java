package dev.mocklesstester.gradle;

import dev.mocklesstester.core.BuildTool;
import dev.mocklesstester.core.job.WorkFolder;
import dev.mocklesstester.core.options.Option;
import dev.mocklesstester.core.report.ResultFile;
import dev.mocklesstester.core.run.Check;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.gradle.api.Project;
import org.gradle.api.provider.Property;
import org.gradle.api.provider.Provider;
import org.gradle.api.services.BuildService;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.UntrackedTask;

/** {@code mocklessCheck}, which judges tests that anyone wrote. {@link CheckTasks} are the build's style checks. */
@UntrackedTask(because = "its results belong to one run")
public abstract class JudgeTask extends ModelTask implements ModuleLocks.User {
    static final String CHECK = "mocklessCheck";

    static void register(Project project, MocklessExtension extension) {
        Provider<SearchTurns> turns = SearchTurns.of(project);
        TaskProvider<JudgeTask> check = project.getTasks().register(CHECK, JudgeTask.class, task -> {
            MocklessPlugin.describe(task, "Judges tests that anyone wrote, and changes nothing.");
            MocklessPlugin.wiring(project, extension).describeProject(task);
            task.getOptions().set(MocklessPlugin.options(project, extension, Option.TESTS, task.getTests()));
            task.getTurns().set(turns);
            task.usesService(turns);
            ModuleLocks.wire(task);
        });
        ReportTask.register(project, CHECK + "Report", Report.class, Set.of(CHECK));
        StoppedGoal.watch(project, CHECK, ResultFile.CHECK.goal());
        project.getGradle().getTaskGraph().whenReady(graph -> {
            if (graph.hasTask(project.absoluteProjectPath(CHECK))) {
                Participants modules = MocklessPlugin.withSources(project, CHECK);
                check.get().getModules().set(modules.count());
                check.get().getOtherSourceRoots().from(modules.foldersOfOthers());
                Set<File> tests = check.get().getTestSourceRoots().getFiles();
                check.get()
                        .getOtherTestSourceRoots()
                        .from(Participants.join(project, CHECK + "Tests", tests).foldersOfOthers());
            }
        });
    }

    @Internal
    @org.gradle.api.tasks.options.Option(
            option = "tests",
            description = "Comma-separated globs over the names of test classes, or Class#method.")
    public abstract Property<String> getTests();

    @Internal
    public abstract Property<BuildService<?>> getTurns();

    /** How many projects of this build check their tests, and so share its time. */
    @Internal
    public abstract Property<Integer> getModules();

    @Override
    Optional<ResultFile> result() {
        return Optional.of(ResultFile.CHECK);
    }

    @TaskAction
    public void check() {
        ModuleLocks.begin(
                this,
                job -> Check.run(
                        job,
                        () -> SearchTurns.take(getTurns().get(), getModules().get())));
        ModuleLocks.release(this);
    }

    /** The last one to run reports on the whole build, and applies {@code failOnProblems}. */
    @UntrackedTask(because = "its results belong to one run")
    public abstract static class Report extends ReportTask {
        @Override
        void finish(Path top, WorkFolder root, List<WorkFolder> modules) {
            Check.finish(BuildTool.GRADLE, top, root, modules, Step.console(this));
        }
    }
}
