package dev.mocklesstester.gradle;

import dev.mocklesstester.core.job.WorkFolder;
import dev.mocklesstester.core.report.ResultFile;
import java.util.Optional;
import javax.inject.Inject;
import org.gradle.api.Project;
import org.gradle.api.configuration.BuildFeatures;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.provider.Provider;
import org.gradle.api.services.BuildService;
import org.gradle.api.services.BuildServiceParameters;
import org.gradle.build.event.BuildEventsListenerRegistry;
import org.gradle.tooling.events.FinishEvent;
import org.gradle.tooling.events.OperationCompletionListener;
import org.gradle.tooling.events.task.TaskFailureResult;
import org.gradle.tooling.events.task.TaskFinishEvent;

/**
 * Withdraws a goal's last result if the build ends without the goal, as when the tests do not compile. It listens to the
 * build, because no task of ours can be made to run before the compilers of other projects.
 */
public abstract class StoppedGoal
        implements BuildService<StoppedGoal.Parameters>, OperationCompletionListener, AutoCloseable {
    private boolean hasFinished;
    private boolean hasFailedItself;
    private boolean hasFailedElsewhere;
    private String firstFailure;

    /** @param goal the name of the Maven goal that the task stands for */
    static void watch(Project project, String task, String goal) {
        String path = project.absoluteProjectPath(task);
        project.getGradle().getTaskGraph().whenReady(graph -> {
            if (!graph.hasTask(path)) {
                return;
            }
            Services services = project.getObjects().newInstance(Services.class);
            Provider<StoppedGoal> listener = project.getGradle()
                    .getSharedServices()
                    .registerIfAbsent("mocklessStopped" + path, StoppedGoal.class, spec -> {
                        Parameters parameters = spec.getParameters();
                        parameters.getGoal().set(goal);
                        parameters.getTaskPath().set(path);
                        parameters.getBuildDirectory().set(project.getLayout().getBuildDirectory());
                        ReportTask.findRootBuildDirectory(
                                project, services.getFeatures(), parameters.getRootBuildDirectory());
                    });
            services.getListeners().onTaskCompletion(listener);
        });
    }

    @Override
    public synchronized void onFinish(FinishEvent event) {
        if (!(event instanceof TaskFinishEvent)) {
            return;
        }
        String path = ((TaskFinishEvent) event).getDescriptor().getTaskPath();
        String own = getParameters().getTaskPath().get();
        if (!(event.getResult() instanceof TaskFailureResult)) {
            hasFinished |= path.equals(own);
            return;
        }
        // The names of a goal's steps start with its own.
        hasFailedItself |= path.startsWith(own);
        hasFailedElsewhere |= path.contains(own.substring(own.lastIndexOf(':')));
        if (firstFailure == null) {
            firstFailure = path;
        }
    }

    @Override
    public synchronized void close() {
        if (hasFinished) {
            return;
        }
        WorkFolder work = workFolder(getParameters().getBuildDirectory());
        Optional<ResultFile> result =
                ResultFile.ofGoal(getParameters().getGoal().get());
        if (result.isEmpty()) {
            work.dropReport();
            return;
        }
        // A step that fails has recorded its own error.
        if (!hasFailedItself) {
            result.get()
                    .stopped(
                            work, firstFailure == null ? "It was cancelled." : "The task " + firstFailure + " failed.");
        }
        // The project in which the goal failed knows the cause, so its error is the whole build's.
        if (hasFailedItself || !hasFailedElsewhere) {
            result.get().passOnError(work, workFolder(getParameters().getRootBuildDirectory()));
        }
    }

    private static WorkFolder workFolder(DirectoryProperty buildDirectory) {
        return new WorkFolder(buildDirectory.get().getAsFile().toPath());
    }

    public interface Parameters extends BuildServiceParameters {
        Property<String> getGoal();

        Property<String> getTaskPath();

        DirectoryProperty getBuildDirectory();

        DirectoryProperty getRootBuildDirectory();
    }

    /** What Gradle hands out only by injection. */
    public interface Services {
        @Inject
        BuildEventsListenerRegistry getListeners();

        @Inject
        BuildFeatures getFeatures();
    }
}
