package dev.mocklesstester.gradle;

import dev.mocklesstester.core.run.Contracts;
import org.gradle.api.Project;
import org.gradle.api.provider.Property;
import org.gradle.api.provider.Provider;
import org.gradle.api.services.BuildService;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.options.Option;

/** Looks for crashes and broken contracts. */
@UntrackedTask(because = "its results belong to one run")
public abstract class ContractsTask extends ModelTask {
    private static final String NAME = "mocklessContracts";

    static void register(Project project, MocklessExtension extension) {
        Provider<SearchTurns> turns = SearchTurns.of(project);
        TaskProvider<ContractsTask> contracts = project.getTasks().register(NAME, ContractsTask.class, task -> {
            MocklessPlugin.describe(
                    task, "Looks for crashes and broken contracts, and writes a failing test for each.");
            MocklessPlugin.wiring(project, extension).describeProject(task);
            task.getOptions().set(MocklessPlugin.options(project, extension, task.getClasses()));
            task.getTurns().set(turns);
            task.usesService(turns);
        });
        project.getGradle().getTaskGraph().whenReady(graph -> {
            if (graph.hasTask(project.absoluteProjectPath(NAME))) {
                Participants modules = MocklessPlugin.withSources(project, NAME);
                contracts.get().getModules().set(modules.count());
                contracts.get().getOtherSourceRoots().from(modules.foldersOfOthers());
            }
        });
    }

    @Internal
    @Option(option = "classes", description = "Comma-separated globs over class names, or Class#method.")
    public abstract Property<String> getClasses();

    @Internal
    public abstract Property<BuildService<?>> getTurns();

    /** How many projects of this build check contracts, and so share its time. */
    @Internal
    public abstract Property<Integer> getModules();

    @TaskAction
    public void check() {
        Step.reporting(() -> job().ifPresent(job -> Contracts.check(
                job, () -> SearchTurns.take(getTurns().get(), getModules().get()))));
    }
}
