package dev.mocklesstester.gradle;

import dev.mocklesstester.core.verify.Verification;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.gradle.api.Project;
import org.gradle.api.tasks.SourceSetContainer;
import org.gradle.api.tasks.TaskContainer;
import org.gradle.api.tasks.TaskProvider;

/** Registers a task for each step of the core's {@link Verification}, between a goal's own first and last tasks. */
final class VerificationTasks {
    private final Project project;
    private final MocklessExtension extension;
    private final boolean usesTestClasses;
    private final TaskCopies copies;

    /**
     * @param stage the task that stages the changes
     * @param usesTestClasses false for a goal that has to work while the project's tests do not compile
     */
    VerificationTasks(Project project, MocklessExtension extension, TaskProvider<?> stage, boolean usesTestClasses) {
        this.project = project;
        this.extension = extension;
        this.usesTestClasses = usesTestClasses;
        SourceSetContainer sourceSets = project.getExtensions().getByType(SourceSetContainer.class);
        this.copies = new TaskCopies(project, sourceSets.findByName(MocklessPlugin.suite(project, extension)), stage);
    }

    /**
     * Registers the tasks, with names that start with {@code prefix}.
     *
     * @param earlier the goal's tasks before the one that stages
     * @param goals the tasks that users name, which come last
     */
    void register(String prefix, List<TaskProvider<?>> earlier, List<TaskProvider<?>> goals) {
        register(prefix, earlier, goals, goals);
    }

    /** @param next the tasks that follow verification, for a goal that does not always verify */
    void register(
            String prefix, List<TaskProvider<?>> earlier, List<TaskProvider<?>> next, List<TaskProvider<?>> goals) {
        for (int round = 1; round <= Verification.ROUNDS_BEFORE_THE_RUN; round++) {
            appendRound(round == 1 ? prefix : prefix + "Round" + round);
        }
        TaskProvider<?> checked = copies.last();
        copies.chain.add(project.getTasks().register(prefix + "Verify", VerifyTask.class, task -> {
            Step.wire(task).dependsOn(checked);
            task.onlyIf(
                    "changes were staged", self -> Step.workFolder((Step) self).hasChangeSet());
            MocklessPlugin.wiring(project, extension).copyTestSettingsForStagedClasses(task, usesTestClasses);
        }));
        appendRound(prefix + "LastRound");
        next.forEach(
                step -> step.configure(task -> task.dependsOn(copies.last()).usesService(ModuleLocks.of(project))));

        List<TaskProvider<?>> steps = new ArrayList<>(earlier);
        steps.addAll(copies.chain);
        project.getGradle().getTaskGraph().whenReady(graph -> {
            Predicate<TaskProvider<?>> isScheduled = task -> graph.hasTask(project.absoluteProjectPath(task.getName()));
            // Builds often say dependsOn(tasks.withType(Test)), which must not set off a goal.
            if (goals.stream().noneMatch(isScheduled)) {
                steps.stream().filter(isScheduled).forEach(step -> step.get().setEnabled(false));
            }
        });
    }

    /** A round formats, compiles and checks the staged files. Its tasks are skipped unless a file is new or amended. */
    private void appendRound(String prefix) {
        TaskContainer tasks = project.getTasks();
        FormatTasks.append(copies, prefix);
        copies.append(tasks.register(prefix + "Compile", CompileTask.class, task -> {
            Step.wire(task);
            MocklessPlugin.wiring(project, extension).copyCompileSettings(task, usesTestClasses);
        }));
        CheckTasks.append(copies, prefix);
        copies.append(tasks.register(prefix + "Style", StyleTask.class, Step::wire));
    }
}
