package dev.mocklesstester.gradle;

import dev.mocklesstester.core.BuildTool;
import dev.mocklesstester.core.options.Manual;
import dev.mocklesstester.core.options.Option;
import dev.mocklesstester.core.options.Options;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.gradle.api.GradleException;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.plugins.JavaPlugin;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.TaskContainer;
import org.gradle.api.tasks.TaskProvider;

/**
 * Adds the {@code mockless} block and tasks. A task cannot call another, so generating is a chain of tasks, one for
 * each step in {@code dev.mocklesstester.core.run.Steps}, of which {@code mocklessGenerate} is the last.
 */
public final class MocklessPlugin implements Plugin<Project> {
    private static final String GROUP = "mockless";
    private static final String INSPECT = "mocklessInspect";
    private static final String GENERATE = "mocklessGenerate";
    private static final String AGGREGATE = "mocklessAggregate";

    @Override
    public void apply(Project project) {
        MocklessExtension extension = project.getExtensions().create("mockless", MocklessExtension.class);
        TaskContainer tasks = project.getTasks();
        tasks.register("mocklessHelp", task -> {
            describe(task, "Lists MocklessTester's tasks and options.");
            task.doLast(self -> self.getLogger().quiet(Manual.help(BuildTool.GRADLE)));
        });
        project.getPluginManager().withPlugin("com.android.base", android -> explainAndroid(project));
        project.getPlugins().withType(JavaPlugin.class, java -> {
            tasks.register(INSPECT, InspectTask.class, task -> {
                describe(task, "Shows what is known about a class: ways to build it, usages, call order and paths.");
                wiring(project, extension).describeProject(task);
                task.getOptions().set(options(project, extension, task.getClasses()));
            });
            tasks.register("mocklessAnalyzeTests", AnalyzeTestsTask.class, task -> {
                describe(task, "Measures the existing and the generated tests.");
                wiring(project, extension).describeProject(task);
                task.getOptions().set(options(project, extension, project.provider(() -> null)));
            });
            ContractsTask.register(project, extension);
            RefreshTasks.register(project, extension);
            DiffTasks.register(project, extension);
            JudgeTask.register(project, extension);
            GapsTasks.register(project, extension);
            StoppedGoal.watch(project, GENERATE, "generate");
            ReportTask.register(project, "mocklessReport", ReportTask.class, Set.of(GENERATE, AGGREGATE));
            TaskProvider<GenerateTask> generate = tasks.register(GENERATE, GenerateTask.class, task -> {
                describe(task, "Writes tests that run each class against its real collaborators.");
                Step.wire(task);
            });
            TaskProvider<AggregateTask> aggregate = tasks.register(AGGREGATE, AggregateTask.class, task -> {
                describe(task, "Joins the results of the shards, verifies them together and writes the tests.");
                Step.wire(task);
            });
            // Wait for the build script to finish, since the steps copy the settings of its test task.
            project.afterEvaluate(evaluated -> registerSteps(project, extension, generate, aggregate));
        });
    }

    /** Registers tasks that only explain why an Android module gets no tests: its variants are not Java source sets. */
    private static void explainAndroid(Project project) {
        String message = "Skipped " + project.getName() + ". It is an Android module, and only those with the java"
                + " plugin get tests. Move its plain Java code into a java-library module.";
        for (String name : List.of(
                GENERATE,
                AGGREGATE,
                INSPECT,
                "mocklessAnalyzeTests",
                "mocklessContracts",
                "mocklessRefresh",
                DiffTasks.DIFF,
                JudgeTask.CHECK,
                GapsTasks.GAPS)) {
            project.getTasks().register(name, task -> {
                describe(task, "Does nothing in an Android module.");
                task.doLast(self -> self.getLogger().warn(message));
            });
        }
    }

    private static void registerSteps(
            Project project,
            MocklessExtension extension,
            TaskProvider<GenerateTask> generate,
            TaskProvider<AggregateTask> aggregate) {
        TaskContainer tasks = project.getTasks();
        Provider<SearchTurns> turns = SearchTurns.of(project);
        TaskProvider<PrepareTask> prepare = tasks.register("mocklessPrepare", PrepareTask.class, task -> {
            wiring(project, extension).describeProject(task);
            task.getOptions().set(options(project, extension, generate.get().getClasses()));
            task.getTurns().set(turns);
            task.usesService(turns);
            JacocoScope.wire(task);
            ModuleLocks.wire(task);
        });
        TaskProvider<BaselineTask> baseline = tasks.register("mocklessBaseline", BaselineTask.class, task -> {
            Step.wire(task).dependsOn(prepare);
            wiring(project, extension).copyTestSettings(task);
        });
        TaskProvider<SearchTask> search = tasks.register("mocklessSearch", SearchTask.class, task -> {
            Step.wire(task).dependsOn(baseline);
            task.getTurns().set(turns);
            task.usesService(turns);
        });
        new VerificationTasks(project, extension, search, true)
                .register("mockless", List.of(prepare, baseline), List.of(generate, aggregate));

        project.getGradle().getTaskGraph().whenReady(graph -> {
            if (graph.hasTask(project.absoluteProjectPath(INSPECT))) {
                tasks.named(INSPECT, InspectTask.class)
                        .get()
                        .getOtherSourceRoots()
                        .from(withSources(project, INSPECT).foldersOfOthers());
            }
            if (graph.hasTask(project.absoluteProjectPath(AGGREGATE))) {
                if (graph.hasTask(project.absoluteProjectPath(GENERATE))) {
                    throw new GradleException(
                            GENERATE + " and " + AGGREGATE + " share their steps. Run them in separate builds.");
                }
                prepare.get().getAggregates().set(true);
                search.get().getAggregates().set(true);
            } else if (graph.hasTask(project.absoluteProjectPath(GENERATE))) {
                for (String reader : List.of(JudgeTask.CHECK, GapsTasks.GAPS)) {
                    if (graph.hasTask(project.absoluteProjectPath(reader))) {
                        throw new GradleException(reader + " would not see the tests that " + GENERATE
                                + " writes, since a build compiles its tests once. Run them in separate builds.");
                    }
                }
                Participants modules = withSources(project, GENERATE);
                prepare.get().getOtherSourceRoots().from(modules.foldersOfOthers());
                search.get().getModules().set(modules.count());
            }
        });
    }

    /** Collects the options. The task's {@code --classes} wins over properties, and those over the build script. */
    static Provider<Map<String, String>> options(
            Project project, MocklessExtension extension, Provider<String> classes) {
        return options(project, extension, Option.CLASSES, classes);
    }

    /** @param typed the value that the command line gives the task for the option {@code selector} */
    static Provider<Map<String, String>> options(
            Project project, MocklessExtension extension, Option<?> selector, Provider<String> typed) {
        return project.provider(() -> {
            Map<String, String> texts = new TreeMap<>(ExtensionValues.of(extension));
            texts.putAll(Options.fromProperties(project.getProviders()
                    .systemPropertiesPrefixedBy(Options.PREFIX)
                    .get()));
            texts.putAll(Options.fromProperties(project.getProviders()
                    .gradlePropertiesPrefixedBy(Options.PREFIX)
                    .get()));
            if (typed.isPresent()) {
                texts.put(selector.name(), typed.get());
            }
            return texts;
        });
    }

    static ProjectWiring wiring(Project project, MocklessExtension extension) {
        return new ProjectWiring(project, suite(project, extension));
    }

    static String suite(Project project, MocklessExtension extension) {
        String property = Options.PREFIX + Option.TEST_SUITE.name();
        Provider<String> suite = project.getProviders()
                .gradleProperty(property)
                .orElse(project.getProviders().systemProperty(property))
                .orElse(extension.getTestSuite());
        return suite.getOrElse(JavaPlugin.TEST_TASK_NAME);
    }

    /** Adds the project and its source folders to the list of projects in which this build runs the task. */
    static Participants withSources(Project project, String task) {
        return Participants.join(project, task, ProjectWiring.mainSources(project));
    }

    static void describe(Task task, String description) {
        task.setGroup(GROUP);
        task.setDescription(description);
    }
}
