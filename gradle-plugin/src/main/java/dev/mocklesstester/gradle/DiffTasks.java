package dev.mocklesstester.gradle;

import dev.mocklesstester.core.before.Against;
import dev.mocklesstester.core.before.MainClasspath;
import dev.mocklesstester.core.before.TestClasspath;
import dev.mocklesstester.core.job.WorkFolder;
import dev.mocklesstester.core.options.Option;
import dev.mocklesstester.core.options.Options;
import dev.mocklesstester.core.report.DiffReport;
import dev.mocklesstester.core.run.Diff;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.gradle.api.DefaultTask;
import org.gradle.api.Project;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.provider.MapProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.provider.Provider;
import org.gradle.api.services.BuildService;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.SourceSetContainer;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.TaskContainer;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.bundling.Jar;

/** {@code mocklessDiff} and the tasks before it, one for each step of the core's {@link Diff}. */
public final class DiffTasks {
    static final String DIFF = "mocklessDiff";

    private DiffTasks() {}

    static void register(Project project, MocklessExtension extension) {
        TaskProvider<Last> diff = project.getTasks().register(DIFF, Last.class, task -> {
            MocklessPlugin.describe(task, "Shows how the code behaves differently from an old revision or a jar.");
            Step.wire(task);
            ModuleLocks.wire(task);
        });
        ReportTask.register(project, DIFF + "Report", Report.class, Set.of(DIFF));
        project.afterEvaluate(evaluated -> registerSteps(project, extension, diff));
    }

    private static void registerSteps(Project project, MocklessExtension extension, TaskProvider<Last> diff) {
        TaskContainer tasks = project.getTasks();
        Provider<SearchTurns> turns = SearchTurns.of(project);
        Provider<Map<String, String>> options =
                MocklessPlugin.options(project, extension, project.provider(() -> diff.get()
                        .getClasses()
                        .getOrNull()));
        TaskProvider<Prepare> prepare = tasks.register(DIFF + "Prepare", Prepare.class, task -> {
            MocklessPlugin.wiring(project, extension).describeProject(task);
            task.getOptions().set(options);
            task.getTurns().set(turns);
            task.usesService(turns);
            ModuleLocks.wire(task);
        });
        TaskProvider<OldBuildTask> build = tasks.register(DIFF + "OldRevision", OldBuildTask.class, task -> {
            Step.wire(task).dependsOn(prepare);
            OldBuildTask.wire(task);

            // The service lets one project in at a time, so the first builds the revision for all.
            task.usesService(turns);
        });
        TaskProvider<Compare> compare = tasks.register(DIFF + "Compare", Compare.class, task -> {
            Step.wire(task).dependsOn(build);
            describeClasspaths(task, MocklessPlugin.wiring(project, extension).tests(), options);
            task.getTurns().set(turns);
            task.usesService(turns);
        });
        TaskProvider<Accept> accept = tasks.register(DIFF + "Accept", Accept.class, task -> Step.wire(task));
        new VerificationTasks(project, extension, compare, true)
                .register(DIFF, List.of(prepare, build), List.of(accept), List.of(diff));
        // Verification brings the set-up of the test task with it, so it is scheduled only if it is needed.
        diff.configure(task ->
                task.dependsOn((Callable<Object>) () -> Options.isOn(options.get(), Option.ACCEPT) ? accept : compare));
        project.getGradle().getTaskGraph().whenReady(graph -> {
            if (graph.hasTask(project.absoluteProjectPath(DIFF))) {
                Participants modules = MocklessPlugin.withSources(project, DIFF);
                prepare.get().getOtherSourceRoots().from(modules.foldersOfOthers());
                build.get().getProjects().set(modules.paths());
                compare.get().getModules().set(modules.count());
            }
        });
    }

    private static void describeClasspaths(Compare task, SourceSet tests, Provider<Map<String, String>> options) {
        Project project = task.getProject();
        SourceSet main =
                project.getExtensions().getByType(SourceSetContainer.class).getByName(SourceSet.MAIN_SOURCE_SET_NAME);
        Configuration runtime = project.getConfigurations().getByName(main.getRuntimeClasspathConfigurationName());
        Configuration ofTests = project.getConfigurations().getByName(tests.getRuntimeClasspathConfigurationName());
        // The tests get the project's classes as a jar if they have fixtures, or are a suite that depends on it.
        Jar jar = project.getTasks().named(main.getJarTaskName(), Jar.class).get();
        task.getOwnOutputs().from(main.getOutput(), project.provider(() -> jar.getArchiveFile()
                .get()
                .getAsFile()));
        task.getMainDependencies().set(project.provider(() -> Classpaths.of(runtime)));
        task.getTestDependencies().set(project.provider(() -> Classpaths.of(ofTests)));
        task.getRelease().set(project.provider(() -> {
            String against =
                    options.get().getOrDefault(Option.AGAINST.name(), "").strip();
            return Against.isCoordinates(against) ? Classpaths.resolve(project, against, runtime) : Map.of();
        }));
    }

    /** The first step. It checks the set-up, and saves the job that the later tasks read. */
    @UntrackedTask(because = "its results belong to one run")
    public abstract static class Prepare extends ModelTask implements ModuleLocks.User {
        @Internal
        public abstract Property<BuildService<?>> getTurns();

        @TaskAction
        public void prepare() {
            // Create SearchTurns now, since maxMinutes is counted from its creation.
            getTurns().get();
            ModuleLocks.begin(this, Diff::prepare);
        }
    }

    /** Has the engine compare the two sides, and reports on this project. */
    @UntrackedTask(because = "its results belong to one run")
    public abstract static class Compare extends DefaultTask implements Step {
        @Internal
        public abstract ConfigurableFileCollection getOwnOutputs();

        @Internal
        public abstract MapProperty<String, String> getMainDependencies();

        @Internal
        public abstract MapProperty<String, String> getTestDependencies();

        /** What {@code against} resolves to, if it is coordinates. */
        @Internal
        public abstract MapProperty<String, String> getRelease();

        @Internal
        public abstract Property<BuildService<?>> getTurns();

        /** How many projects of this build compare, and so share its time. */
        @Internal
        public abstract Property<Integer> getModules();

        @TaskAction
        public void compare() {
            MainClasspath main = new MainClasspath();
            main.outputs = getOwnOutputs().getFiles().stream().map(File::toPath).collect(Collectors.toList());
            main.dependencies = Classpaths.dependencies(getMainDependencies().get());
            Step.run(
                    this,
                    job -> Diff.compare(
                            job,
                            new TestClasspath(
                                    job.project().testRuntimeClasspath,
                                    main,
                                    Classpaths.dependencies(
                                            getTestDependencies().get())),
                            coordinates -> Classpaths.dependencies(getRelease().get()),
                            () -> SearchTurns.take(
                                    getTurns().get(), getModules().get())));
        }
    }

    /** Adds the verified tests to the suite. */
    @UntrackedTask(because = "its results belong to one run")
    public abstract static class Accept extends DefaultTask implements Step {
        @TaskAction
        public void accept() {
            if (Step.workFolder(this).hasChangeSet()) {
                Step.run(this, Diff::accept);
            }
        }
    }

    /** The task that users name. */
    @UntrackedTask(because = "its results belong to one run")
    public abstract static class Last extends DefaultTask implements ModuleLocks.User {
        @Internal
        @org.gradle.api.tasks.options.Option(
                option = "classes",
                description = "Comma-separated globs over class names, or Class#method.")
        public abstract Property<String> getClasses();

        @TaskAction
        public void release() {
            ModuleLocks.release(this);
        }
    }

    /** The last one to run reports on the whole build, and applies {@code failOnDifferences}. */
    @UntrackedTask(because = "its results belong to one run")
    public abstract static class Report extends ReportTask {
        @Override
        void finish(Path top, WorkFolder root, List<WorkFolder> modules) {
            DiffReport.finish(top, root, modules, Step.console(this));
        }
    }
}
