package dev.mocklesstester.gradle;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.gradle.api.Project;
import org.gradle.api.provider.Provider;
import org.gradle.api.services.BuildService;
import org.gradle.api.services.BuildServiceParameters;

/**
 * Holds the projects' locks until the build ends, since a run spans several tasks and the daemon outlives it. Like
 * {@link SearchTurns}, it is reached only through JDK types.
 */
public abstract class ModuleLocks
        implements BuildService<BuildServiceParameters.None>, Consumer<Runnable>, AutoCloseable {
    private final Queue<Runnable> releases = new ConcurrentLinkedQueue<>();

    static Provider<ModuleLocks> of(Project project) {
        return project.getGradle()
                .getSharedServices()
                .registerIfAbsent("mocklessModuleLocks", ModuleLocks.class, spec -> {});
    }

    @SuppressWarnings("unchecked") // It is this class, though perhaps from another loader.
    static void releaseAtEnd(BuildService<?> service, Runnable release) {
        ((Consumer<Runnable>) service).accept(release);
    }

    @Override
    public void accept(Runnable release) {
        releases.add(release);
    }

    @Override
    public void close() {
        releases.forEach(Runnable::run);
    }
}
