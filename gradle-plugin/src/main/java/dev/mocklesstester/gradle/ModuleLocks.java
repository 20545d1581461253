package dev.mocklesstester.gradle;

import dev.mocklesstester.core.BuildTool;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.ModuleLock;
import dev.mocklesstester.core.job.WorkFolder;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.gradle.api.Project;
import org.gradle.api.provider.Property;
import org.gradle.api.provider.Provider;
import org.gradle.api.services.BuildService;
import org.gradle.api.services.BuildServiceParameters;
import org.gradle.api.tasks.Internal;

/**
 * Holds each project's {@link ModuleLock} across the tasks of a run, and releases it when the build ends, since the
 * daemon lives on. Projects may load the plugin in different class loaders, so they use it through JDK types.
 */
public abstract class ModuleLocks
        implements BuildService<BuildServiceParameters.None>, Supplier<Map<Path, Runnable>>, AutoCloseable {
    /** For each work folder that is locked, the action that releases it. */
    private final Map<Path, Runnable> releases = new ConcurrentHashMap<>();

    /** A task that takes or releases the lock of its project. */
    public interface User extends Step {
        @Internal
        Property<BuildService<?>> getLocks();
    }

    static Provider<ModuleLocks> of(Project project) {
        return project.getGradle()
                .getSharedServices()
                .registerIfAbsent("mocklessModuleLocks", ModuleLocks.class, spec -> {});
    }

    static void wire(User task) {
        task.getLocks().set(of(task.getProject()));
        task.usesService(of(task.getProject()));
    }

    /** Runs a goal's first step with the lock taken, after removing the job that an earlier run has left. */
    static <T extends ModelTask & User> void begin(T task, Consumer<Job> step) {
        WorkFolder work = Step.workFolder(task);
        Runnable lock = () -> releases(task).computeIfAbsent(work.root(), root -> ModuleLock.take(work)::close);
        Runnable begin = () -> {
            task.result().ifPresent(result -> result.begin(work));
            // Do not lock before there is a reason, or a project that is skipped would get a work folder.
            if (work.hasJob()) {
                lock.run();
                work.dropJob();
            }
            task.job().ifPresent(job -> {
                lock.run();
                step.accept(job);
            });
        };
        Step.reporting(
                () -> task.result().ifPresentOrElse(result -> result.recording(BuildTool.GRADLE, begin, work), begin));
    }

    /** Releases the lock before the build ends, so that another goal in the same build can take it. */
    static void release(User task) {
        Optional.ofNullable(releases(task).remove(Step.workFolder(task).root())).ifPresent(Runnable::run);
    }

    @SuppressWarnings("unchecked") // The service is of this class, though perhaps from another class loader.
    private static Map<Path, Runnable> releases(User task) {
        return ((Supplier<Map<Path, Runnable>>) task.getLocks().get()).get();
    }

    @Override
    public Map<Path, Runnable> get() {
        return releases;
    }

    @Override
    public void close() {
        releases.values().forEach(Runnable::run);
    }
}
