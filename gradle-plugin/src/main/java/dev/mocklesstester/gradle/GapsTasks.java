package dev.mocklesstester.gradle;

import dev.mocklesstester.core.BuildTool;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.WorkFolder;
import dev.mocklesstester.core.report.ResultFile;
import dev.mocklesstester.core.run.Gaps;
import dev.mocklesstester.core.verify.Baseline;
import dev.mocklesstester.core.verify.TestRunner;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.gradle.api.DefaultTask;
import org.gradle.api.Project;
import org.gradle.api.provider.Property;
import org.gradle.api.provider.Provider;
import org.gradle.api.services.BuildService;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.TaskContainer;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.options.Option;
import org.gradle.work.DisableCachingByDefault;

/** {@code mocklessGaps} and the tasks before it, one for each step of the core's {@link Gaps}. */
public final class GapsTasks {
    static final String GAPS = "mocklessGaps";

    private GapsTasks() {}

    static void register(Project project, MocklessExtension extension) {
        TaskProvider<Last> gaps = project.getTasks().register(GAPS, Last.class, task -> {
            MocklessPlugin.describe(task, "Lists what is left to test, most valuable first.");
            Step.wire(task);
            ModuleLocks.wire(task);
        });
        ReportTask.register(project, GAPS + "Report", Report.class, Set.of(GAPS));
        StoppedGoal.watch(project, GAPS, ResultFile.GAPS.goal());
        project.afterEvaluate(evaluated -> registerSteps(project, extension, gaps));
    }

    private static void registerSteps(Project project, MocklessExtension extension, TaskProvider<Last> gaps) {
        TaskContainer tasks = project.getTasks();
        Provider<SearchTurns> turns = SearchTurns.of(project);
        TaskProvider<Prepare> prepare = tasks.register(GAPS + "Prepare", Prepare.class, task -> {
            MocklessPlugin.wiring(project, extension).describeProject(task);
            task.getOptions()
                    .set(MocklessPlugin.options(project, extension, gaps.get().getClasses()));
            task.getTurns().set(turns);
            task.usesService(turns);
            // The first step of check would remove the job that this one saves.
            task.mustRunAfter(JudgeTask.CHECK);
            ModuleLocks.wire(task);
        });
        TaskProvider<Measure> measure = tasks.register(GAPS + "Baseline", Measure.class, task -> {
            Step.wire(task).dependsOn(prepare);
            MocklessPlugin.wiring(project, extension).copyTestSettings(task);
        });
        gaps.configure(task -> {
            task.dependsOn(measure);
            task.getTurns().set(turns);
            task.usesService(turns);
        });
        project.getGradle().getTaskGraph().whenReady(graph -> {
            if (graph.hasTask(project.absoluteProjectPath(GAPS))) {
                Participants modules = MocklessPlugin.withSources(project, GAPS);
                prepare.get().getOtherSourceRoots().from(modules.foldersOfOthers());
                gaps.get().getModules().set(modules.count());
            } else if (graph.hasTask(project.absoluteProjectPath(measure.getName()))) {
                // Builds often say dependsOn(tasks.withType(Test)), which must not set off a goal.
                prepare.get().setEnabled(false);
                measure.get().setEnabled(false);
            }
        });
    }

    /** The first step. It checks the set-up, and saves the job that the later tasks read. */
    @UntrackedTask(because = "its results belong to one run")
    public abstract static class Prepare extends ModelTask implements ModuleLocks.User {
        @Internal
        public abstract Property<BuildService<?>> getTurns();

        @Override
        Optional<ResultFile> result() {
            return Optional.of(ResultFile.GAPS);
        }

        @TaskAction
        public void prepare() {
            // Create SearchTurns now, since maxMinutes is counted from its creation.
            getTurns().get();
            ModuleLocks.begin(this, Gaps::prepare);
        }
    }

    /** Runs the existing tests with the JaCoCo agent, unless their coverage is known. */
    @DisableCachingByDefault(because = "its results belong to one run")
    public abstract static class Measure extends RunnerTask {
        @Override
        void step(Job job, TestRunner runner) {
            jvmArgs(job.baselineAgentArgument());
            ResultFile.GAPS.recording(BuildTool.GRADLE, () -> Baseline.measureCoverage(job, runner), job.work());
        }
    }

    /** The task that users name. It has the engine list the gaps. */
    @UntrackedTask(because = "its results belong to one run")
    public abstract static class Last extends DefaultTask implements ModuleLocks.User {
        @Internal
        @Option(option = "classes", description = "Comma-separated globs over class names, or Class#method.")
        public abstract Property<String> getClasses();

        @Internal
        public abstract Property<BuildService<?>> getTurns();

        /** How many projects of this build list gaps, and so share its time. */
        @Internal
        public abstract Property<Integer> getModules();

        @TaskAction
        public void list() {
            Step.run(this, job -> ResultFile.GAPS.recording(BuildTool.GRADLE, () -> list(job), job.work()));
            ModuleLocks.release(this);
        }

        private void list(Job job) {
            Gaps.list(job, () -> SearchTurns.take(getTurns().get(), getModules().get()));
        }
    }

    /** The last one to run reports on the whole build. */
    @UntrackedTask(because = "its results belong to one run")
    public abstract static class Report extends ReportTask {
        @Override
        void finish(Path top, WorkFolder root, List<WorkFolder> modules) {
            Gaps.finish(BuildTool.GRADLE, top, root, modules, Step.console(this));
        }
    }
}
