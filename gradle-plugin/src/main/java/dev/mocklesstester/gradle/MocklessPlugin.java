package dev.mocklesstester.gradle;

import dev.mocklesstester.core.BuildTool;
import dev.mocklesstester.core.options.Manual;
import dev.mocklesstester.core.options.Option;
import dev.mocklesstester.core.options.Options;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.execution.TaskExecutionGraph;
import org.gradle.api.plugins.JavaPlugin;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.TaskContainer;
import org.gradle.api.tasks.TaskProvider;

/**
 * Adds {@code mocklessGenerate}, {@code mocklessInspect} and {@code mocklessHelp}. A task cannot call another, so
 * generating is a chain of tasks, one for each of the core's steps, of which {@code mocklessGenerate} is the last.
 */
public final class MocklessPlugin implements Plugin<Project> {
    private static final String GROUP = "mockless";
    private static final String GENERATE = "mocklessGenerate";

    @Override
    public void apply(Project project) {
        MocklessExtension extension = project.getExtensions().create("mockless", MocklessExtension.class);
        TaskContainer tasks = project.getTasks();
        tasks.register("mocklessHelp", task -> {
            describe(task, "Lists MocklessTester's tasks and options.");
            task.doLast(self -> self.getLogger().quiet(Manual.help(BuildTool.GRADLE)));
        });
        project.getPlugins().withType(JavaPlugin.class, java -> {
            tasks.register("mocklessInspect", InspectTask.class, task -> {
                describe(task, "Shows what is known about a class: ways to build it, usages, call order and paths.");
                ProjectWiring.describeProject(project, task);
                task.getOptions().set(options(project, extension, task.getClasses()));
            });
            TaskProvider<GenerateTask> generate = tasks.register(GENERATE, GenerateTask.class, task -> {
                describe(task, "Writes tests that run each class against its real collaborators.");
                Step.wire(task);
            });
            // Later than the user's withType(Test).configureEach blocks, so that ours copy the result and not both.
            project.afterEvaluate(evaluated -> registerSteps(project, extension, generate));
        });
    }

    private static void registerSteps(
            Project project, MocklessExtension extension, TaskProvider<GenerateTask> generate) {
        TaskContainer tasks = project.getTasks();
        Provider<SearchTurns> turns = project.getGradle()
                .getSharedServices()
                .registerIfAbsent("mocklessSearchTurns", SearchTurns.class, spec -> spec.getMaxParallelUsages()
                        .set(1));
        TaskProvider<PrepareTask> prepare = tasks.register("mocklessPrepare", PrepareTask.class, task -> {
            ProjectWiring.describeProject(project, task);
            task.getOptions().set(options(project, extension, generate.get().getClasses()));
            task.getTurns().set(turns);
            task.usesService(turns);
        });
        TaskProvider<BaselineTask> baseline = tasks.register("mocklessBaseline", BaselineTask.class, task -> {
            Step.wire(task).dependsOn(prepare);
            ProjectWiring.copyTestSettings(project, task);
            task.jvmArgs(Step.workFolder(task).baselineAgentArgument());
        });
        TaskProvider<SearchTask> search = tasks.register("mocklessSearch", SearchTask.class, task -> {
            Step.wire(task).dependsOn(baseline);
            task.getTurns().set(turns);
            task.usesService(turns);
        });
        TaskProvider<CompileTask> compile = tasks.register("mocklessCompile", CompileTask.class, task -> {
            Step.wire(task).dependsOn(search);
            ProjectWiring.copyCompileSettings(project, task);
        });
        TaskProvider<VerifyTask> verify = tasks.register("mocklessVerify", VerifyTask.class, task -> {
            Step.wire(task).dependsOn(compile);
            ProjectWiring.copyTestSettings(project, task);
            ProjectWiring.addStagedClasses(project, task);
        });
        generate.configure(task -> task.dependsOn(verify));

        project.getGradle().getTaskGraph().whenReady(graph -> {
            if (graph.hasTask(pathOf(project, GENERATE))) {
                search.get().getModules().set(modulesIn(graph));
                return;
            }
            // Builds often say dependsOn(tasks.withType(Test)), which must not set off a search.
            for (TaskProvider<? extends Task> step : List.of(prepare, baseline, search, compile, verify)) {
                if (graph.hasTask(pathOf(project, step.getName()))) {
                    step.get().setEnabled(false);
                }
            }
        });
    }

    /** The task's {@code --classes} wins over properties, and those over the build script. */
    private static Provider<Map<String, String>> options(
            Project project, MocklessExtension extension, Provider<String> classes) {
        return project.provider(() -> {
            Map<String, String> texts = new TreeMap<>(ExtensionValues.of(extension));
            texts.putAll(Options.fromProperties(project.getProviders()
                    .systemPropertiesPrefixedBy(Options.PREFIX)
                    .get()));
            texts.putAll(Options.fromProperties(project.getProviders()
                    .gradlePropertiesPrefixedBy(Options.PREFIX)
                    .get()));
            if (classes.isPresent()) {
                texts.put(Option.CLASSES.name(), classes.get());
            }
            return texts;
        });
    }

    private static int modulesIn(TaskExecutionGraph graph) {
        return (int) graph.getAllTasks().stream()
                .filter(task -> task.getName().equals(GENERATE))
                .count();
    }

    private static String pathOf(Project project, String task) {
        return project.absoluteProjectPath(task);
    }

    private static void describe(Task task, String description) {
        task.setGroup(GROUP);
        task.setDescription(description);
    }
}
