package dev.mocklesstester.gradle;

import dev.mocklesstester.core.job.WorkFolder;
import dev.mocklesstester.core.verify.Verdicts;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.gradle.api.Action;
import org.gradle.api.GradleException;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.SourceTask;
import org.gradle.api.tasks.TaskProvider;

/** Registers copies of other plugins' tasks. Their types are reached by reflection, as they may be in any class loader. */
final class TaskCopies {
    final Project project;
    final SourceSet tests;
    final WorkFolder work;

    /** The tasks that have been registered, in the order in which they run. */
    final List<TaskProvider<?>> chain = new ArrayList<>();

    private Runnable preparation = () -> {};

    /** @param tests null if the project has no source set of the chosen name, which another task reports */
    TaskCopies(Project project, SourceSet tests, TaskProvider<?> first) {
        this.project = project;
        this.tests = tests;
        this.work = new WorkFolder(
                project.getLayout().getBuildDirectory().get().getAsFile().toPath());
        chain.add(first);
    }

    TaskProvider<?> last() {
        return chain.get(chain.size() - 1);
    }

    /** Makes a task the next in the chain. It is skipped if there is nothing to verify. */
    void append(TaskProvider<?> task) {
        TaskProvider<?> previous = last();
        File buildFolder = work.root().getParent().toFile();
        Runnable first = preparation;
        preparation = () -> {};
        task.configure(self -> {
            first.run();
            self.dependsOn(previous);
            self.onlyIf("files were offered that are yet to be checked", ignored -> hasWork(buildFolder));
        });
        chain.add(task);
    }

    /** Runs this work when the next appended task is configured, which Gradle does before earlier ones. */
    void beforeConfiguring(Runnable work) {
        preparation = work;
    }

    <T extends Task> void register(String name, Class<T> type, Action<? super T> configuration) {
        append(project.getTasks().register(name, type, task -> {
            // With tracking, Gradle would delete the offered files as a formatter's stale output.
            task.doNotTrackState("its results belong to one run");
            configuration.execute(task);
        }));
    }

    /** Returns the project's task for the test source set, such as {@code checkstyleTest}, or null. */
    Task original(String verb) {
        return tests == null ? null : project.getTasks().findByName(tests.getTaskName(verb, null));
    }

    /** Returns the declared type of a task. The object itself is of a subclass that Gradle has generated. */
    static Class<? extends Task> typeOf(Task task) {
        return task.getClass().getSuperclass().asSubclass(Task.class);
    }

    /** Points a task's copy at the staged files in place of the project's tests, with the same patterns. */
    void offerTo(SourceTask copy, SourceTask original) {
        Path projectDir = project.getProjectDir().toPath();
        List<File> roots = new ArrayList<>();
        for (File root : tests.getJava().getSrcDirs()) {
            roots.add(work.offeredSources(projectDir, root.toPath()).toFile());
        }
        copy.setSource(roots);
        copy.setIncludes(original.getIncludes());
        copy.setExcludes(original.getExcludes());
    }

    /** Copies those of these properties that this version of the task has. */
    @SuppressWarnings("unchecked")
    static void copyProperties(Task from, Task to, String... names) {
        for (String name : names) {
            if (!from.hasProperty(name)) {
                continue;
            }
            Object value = from.property(name);
            if (value instanceof Property) {
                ((Property<Object>) to.property(name)).set((Property<Object>) value);
            } else if (value != null) {
                to.setProperty(name, value);
            }
        }
    }

    static void call(Object owner, String name, Class<?> type, Object argument) {
        try {
            owner.getClass().getMethod(name, type).invoke(owner, argument);
        } catch (ReflectiveOperationException e) {
            throw new GradleException("Could not call " + name + " on " + owner, e);
        }
    }

    /** Makes the task write its failure to this file instead of failing the build. */
    static void recordFailure(Task task, File complaint) {
        List<Action<? super Task>> actions = new ArrayList<>(task.getActions());
        task.setActions(List.of(new Recording(actions, complaint)));
    }

    private static boolean hasWork(File buildFolder) {
        WorkFolder work = new WorkFolder(buildFolder.toPath());
        return work.hasJob() && Verdicts.needRound(work);
    }

    private static final class Recording implements Action<Task> {
        private final List<Action<? super Task>> actions;
        private final File complaint;

        Recording(List<Action<? super Task>> actions, File complaint) {
            this.actions = actions;
            this.complaint = complaint;
        }

        @Override
        public void execute(Task task) {
            TaskOutput.ofFailure(task, () -> actions.forEach(action -> action.execute(task)))
                    .ifPresent(text -> Findings.write(complaint, text));
        }
    }
}
