package dev.mocklesstester.gradle;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.gradle.api.Action;
import org.gradle.api.Task;
import org.gradle.api.tasks.testing.Test;
import org.gradle.testing.jacoco.plugins.JacocoTaskExtension;
import org.gradle.testing.jacoco.tasks.JacocoReportBase;

/**
 * What a build does around its tests: the tasks before and after its {@code Test} task, and that task's {@code doFirst}
 * and {@code doLast}. Without them, tests that are meant for a scratch database would run against their default one.
 */
final class TestTaskSetUp {
    /** The class names of the actions that call a task's {@code @TaskAction} method start with this. */
    private static final String MAIN_ACTIONS = "org.gradle.api.internal.project.taskfactory.";

    private final Test original;
    private final JacocoTaskExtension jacoco;

    private TestTaskSetUp(Test original) {
        this.original = original;
        this.jacoco = original.getExtensions().findByType(JacocoTaskExtension.class);
    }

    /** @param unwanted a task that must not run; dependencies and finalizers that need it are not copied */
    static void copy(Test from, RunnerTask to, Optional<Task> unwanted) {
        Predicate<Task> barred =
                task -> task instanceof Test || task instanceof JacocoReportBase || unwanted.equals(Optional.of(task));
        to.setFinalizedBy(List.of());
        if (!to.getBuildFeatures().getIsolatedProjects().getActive().get()) {
            to.dependsOn((Callable<Object>) () -> usable(from, dependenciesOf(from), barred));
            to.finalizedBy(
                    (Callable<Object>) () -> usable(from, from.getFinalizedBy().getDependencies(from), barred));
        } else if (unwanted.isEmpty() && !TestTaskSettings.isLeftOut(from)) {
            // An isolated project may not list a task's dependencies, so take all of them or none.
            to.dependsOn(from.getDependsOn());
            to.finalizedBy(from.getFinalizedBy());
        }
        // Our task already has the actions that the build adds to every Test task, so look for further ones.
        if (actionsBefore(from).size() > actionsBefore(to).size()) {
            to.getActions().removeIf(action -> !isMain(action));
            to.surroundWith(new TestTaskSetUp(from));
            to.notCompatibleWithConfigurationCache("it runs the doFirst of " + from.getPath());
        }
    }

    /** Runs the tests between the original task's doFirst and doLast actions, and passes on what those set there. */
    void around(Test ours, Runnable tests) {
        List<String> arguments = argumentsOf(original);
        execute(actionsBefore(original));
        try {
            List<String> added = argumentsOf(original);
            added.removeAll(arguments);
            added.removeAll(argumentsOf(ours));
            original.setJvmArgs(arguments);
            ours.jvmArgs(added);
            ours.setSystemProperties(TestTaskSettings.systemProperties(original));
            ours.setEnvironment(original.getEnvironment());
            ours.setWorkingDir(original.getWorkingDir());
            ours.exclude(original.getExcludes());
            tests.run();
        } finally {
            tearDown(ours);
        }
    }

    private void tearDown(Test ours) {
        List<Action<? super Task>> after = new ArrayList<>(original.getActions());
        after.subList(0, actionsBefore(original).size()).clear();
        after.removeIf(TestTaskSetUp::isMain);
        try {
            execute(after);
        } catch (RuntimeException e) {
            // Do not fail on this, since a doLast action often reads the original task's results, which do not exist.
            ours.getLogger()
                    .warn("The doLast of " + original.getPath() + " failed with "
                            + e.getClass().getName() + ". If it stops what its doFirst starts, stop that by hand.");
        }
    }

    private void execute(List<Action<? super Task>> actions) {
        boolean hasCoverage = jacoco != null && jacoco.isEnabled();
        // Turn JaCoCo off meanwhile, since its own doFirst action would delete the user's coverage file.
        if (hasCoverage) {
            jacoco.setEnabled(false);
        }
        try {
            actions.forEach(action -> action.execute(original));
        } finally {
            if (hasCoverage) {
                jacoco.setEnabled(true);
            }
        }
    }

    private static List<String> argumentsOf(Test test) {
        return new ArrayList<>(Objects.requireNonNullElse(test.getJvmArgs(), List.of()));
    }

    private static List<Action<? super Task>> actionsBefore(Task task) {
        return task.getActions().stream().takeWhile(action -> !isMain(action)).collect(Collectors.toList());
    }

    private static boolean isMain(Action<?> action) {
        return action.getClass().getName().startsWith(MAIN_ACTIONS);
    }

    /** Returns the tasks that a task depends on, through {@code dependsOn} or through its inputs. */
    private static Set<? extends Task> dependenciesOf(Task task) {
        return task.getTaskDependencies().getDependencies(task);
    }

    private static List<Task> usable(Test from, Set<? extends Task> tasks, Predicate<Task> barred) {
        if (TestTaskSettings.isLeftOut(from)) {
            return List.of();
        }
        return tasks.stream()
                .filter(task -> !needs(task, barred, new HashSet<>()))
                .collect(Collectors.toList());
    }

    private static boolean needs(Task task, Predicate<Task> barred, Set<Task> seen) {
        return barred.test(task)
                || (seen.add(task) && dependenciesOf(task).stream().anyMatch(earlier -> needs(earlier, barred, seen)));
    }
}
