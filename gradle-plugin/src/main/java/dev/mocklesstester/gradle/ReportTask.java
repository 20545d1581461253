package dev.mocklesstester.gradle;

import dev.mocklesstester.core.job.WorkFolder;
import dev.mocklesstester.core.report.BuildReport;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;
import javax.inject.Inject;
import org.gradle.api.DefaultTask;
import org.gradle.api.Project;
import org.gradle.api.configuration.BuildFeatures;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.provider.Provider;
import org.gradle.api.services.BuildService;
import org.gradle.api.services.BuildServiceParameters;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.UntrackedTask;

/** Runs after each project's last step. The last one to run reports on the whole build, and applies the thresholds. */
@UntrackedTask(because = "its results belong to one run")
public abstract class ReportTask extends DefaultTask {
    /** Registers a task of this type and name, which follows each of the goals. */
    static void register(Project project, String name, Class<? extends ReportTask> type, Set<String> goals) {
        Provider<Arrivals> arrivals =
                project.getGradle().getSharedServices().registerIfAbsent(name + "Arrivals", Arrivals.class, spec -> {});
        TaskProvider<? extends ReportTask> report = project.getTasks().register(name, type, task -> {
            task.getRootDir().set(project.getRootDir());
            findRootBuildDirectory(project, task.getBuildFeatures(), task.getRootBuildDirectory());
            task.getArrivals().set(arrivals);
            task.usesService(arrivals);
        });
        project.getTasks().named(goals::contains).configureEach(task -> task.finalizedBy(report));
        project.getGradle().getTaskGraph().whenReady(graph -> {
            if (graph.hasTask(project.absoluteProjectPath(name))) {
                File own = project.getLayout().getBuildDirectory().get().getAsFile();
                report.get()
                        .getBuildDirectories()
                        .set(Participants.join(project, name, List.of(own)).allFolders());
            }
        });
    }

    static void findRootBuildDirectory(Project project, BuildFeatures features, DirectoryProperty folder) {
        // An isolated project may not ask the root project where it builds.
        if (features.getIsolatedProjects().getActive().get()) {
            folder.set(new File(project.getRootDir(), Project.DEFAULT_BUILD_DIR_NAME));
        } else {
            folder.set(project.getRootProject().getLayout().getBuildDirectory());
        }
    }

    @Inject
    protected abstract BuildFeatures getBuildFeatures();

    @Internal
    public abstract DirectoryProperty getRootDir();

    @Internal
    public abstract DirectoryProperty getRootBuildDirectory();

    /** The build folders of all projects in which this build runs the task. */
    @Internal
    public abstract ListProperty<File> getBuildDirectories();

    @Internal
    public abstract Property<BuildService<?>> getArrivals();

    @TaskAction
    public void report() {
        List<WorkFolder> modules = getBuildDirectories().get().stream()
                .sorted()
                .map(folder -> new WorkFolder(folder.toPath()))
                .collect(Collectors.toList());
        if (((IntSupplier) getArrivals().get()).getAsInt() == modules.size()) {
            WorkFolder root =
                    new WorkFolder(getRootBuildDirectory().get().getAsFile().toPath());
            Step.reporting(() -> finish(getRootDir().get().getAsFile().toPath(), root, modules));
        }
    }

    void finish(Path top, WorkFolder root, List<WorkFolder> modules) {
        BuildReport.finish(top, root, modules, Step.console(this));
    }

    /** Counts the projects that are done. It is an {@link IntSupplier}, as they may use different class loaders. */
    public abstract static class Arrivals implements BuildService<BuildServiceParameters.None>, IntSupplier {
        private final AtomicInteger count = new AtomicInteger();

        @Override
        public int getAsInt() {
            return count.incrementAndGet();
        }
    }
}
