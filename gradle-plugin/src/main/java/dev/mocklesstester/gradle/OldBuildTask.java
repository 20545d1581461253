package dev.mocklesstester.gradle;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.before.Checkout;
import dev.mocklesstester.core.before.OldBuild;
import dev.mocklesstester.core.io.Digest;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.WorkFolder;
import dev.mocklesstester.core.options.Options;
import dev.mocklesstester.core.run.Diff;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.inject.Inject;
import org.gradle.StartParameter;
import org.gradle.api.Action;
import org.gradle.api.GradleException;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.configuration.BuildFeatures;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.MapProperty;
import org.gradle.api.tasks.GradleBuild;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.UntrackedTask;

/** Builds an old revision as a nested build, in the warm daemon and with the properties and init scripts of this run. */
@UntrackedTask(because = "its results belong to one run")
public abstract class OldBuildTask extends GradleBuild implements Step {
    private static final String SCRIPT = "old-classpath.gradle";
    private static final List<String> SETTINGS_FILES = List.of("settings.gradle", "settings.gradle.kts");

    /** Wraps the action that the task inherits, so that the core decides whether it runs, and in which folder. */
    static void wire(OldBuildTask task) {
        Project project = task.getProject();
        StartParameter given = project.getGradle().getStartParameter();
        task.getRootDir().set(project.getRootDir());
        ReportTask.findRootBuildDirectory(project, task.getBuildFeatures(), task.getRootBuildDirectory());
        task.getBuildScript().set(project.getBuildFile());
        task.getInitScripts().from(given.getInitScripts());
        task.getCommandLineProperties().set(given.getProjectProperties());
        task.setActions(List.of(new Wrapper(new ArrayList<>(task.getActions()))));
    }

    @Inject
    protected abstract BuildFeatures getBuildFeatures();

    @Internal
    public abstract DirectoryProperty getRootDir();

    @Internal
    public abstract DirectoryProperty getRootBuildDirectory();

    @Internal
    public abstract RegularFileProperty getBuildScript();

    @Internal
    public abstract ConfigurableFileCollection getInitScripts();

    @Internal
    public abstract MapProperty<String, String> getCommandLineProperties();

    /** The paths of the projects that this build compares. */
    @Internal
    public abstract ListProperty<String> getProjects();

    private static final class Wrapper implements Action<Task> {
        private final List<Action<? super Task>> inherited;

        Wrapper(List<Action<? super Task>> inherited) {
            this.inherited = inherited;
        }

        @Override
        public void execute(Task task) {
            Runnable nested = () -> inherited.forEach(action -> action.execute(task));
            OldBuildTask self = (OldBuildTask) task;
            Step.run(self, job -> Diff.buildOldRevision(job, new NestedBuild(self, nested)));
        }
    }

    private static final class NestedBuild implements OldBuild {
        private final OldBuildTask task;
        private final Runnable nested;
        private final Path root;

        NestedBuild(OldBuildTask task, Runnable nested) {
            this.task = task;
            this.nested = nested;
            this.root = task.getRootDir().get().getAsFile().toPath();
        }

        @Override
        public WorkFolder work() {
            return new WorkFolder(task.getRootBuildDirectory().get().getAsFile().toPath());
        }

        @Override
        public String settings() {
            Digest digest = new Digest()
                    .add(script())
                    .add(properties().toString())
                    .add(task.getProjects().get().toString());
            task.getInitScripts().forEach(file -> digest.add(Disk.readText(file.toPath())));
            return digest.hex();
        }

        @Override
        public Collection<Path> files() {
            return GradleInputs.withAppliedScripts(
                    root, task.getBuildScript().get().getAsFile().toPath());
        }

        @Override
        public Optional<String> run(Checkout checkout, Path listings) {
            Path folder = checkout.copyOf(root);
            if (!checkout.covers(root) || !Files.isDirectory(folder)) {
                return Optional.empty();
            }
            // Without a settings file, Gradle would look upwards, and could find the user's.
            if (SETTINGS_FILES.stream().map(folder::resolve).noneMatch(Files::exists)) {
                Disk.writeText(folder.resolve(SETTINGS_FILES.get(0)), "");
            }
            Path script = listings.resolveSibling(SCRIPT);
            Disk.writeText(script, script());
            Map<String, String> properties = properties();
            properties.put("mocklesstester.checkout", checkout.root().toString());
            properties.put("mocklesstester.listings", listings.toString());
            properties.put(
                    "mocklesstester.projects",
                    String.join("\n", task.getProjects().get()));
            List<File> scripts = new ArrayList<>(task.getInitScripts().getFiles());
            scripts.add(script.toFile());
            task.getStartParameter().setCurrentDir(folder.toFile());
            task.setBuildName("old" + task.getPath().replaceFirst(":[^:]*$", "").replace(':', '-'));
            task.setTasks(List.of("mocklessOldClasspath"));
            task.getStartParameter().setProjectProperties(properties);
            task.getStartParameter().setInitScripts(scripts);
            return TaskOutput.ofFailure(task, () -> {
                try {
                    nested.run();
                } catch (RuntimeException e) {
                    throw new GradleException(causesOf(e), e);
                }
            });
        }

        private Map<String, String> properties() {
            Map<String, String> properties =
                    new TreeMap<>(task.getCommandLineProperties().get());
            properties.keySet().removeIf(name -> name.startsWith(Options.PREFIX));
            return properties;
        }

        private static String causesOf(Throwable failure) {
            return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                    .map(Throwable::getMessage)
                    .filter(Objects::nonNull)
                    .distinct()
                    .collect(Collectors.joining("\n"));
        }

        private static String script() {
            try (InputStream in = OldBuildTask.class.getResourceAsStream(SCRIPT)) {
                return new String(in.readAllBytes(), StandardCharsets.UTF_8);
            } catch (IOException e) {
                throw MocklessException.io("read " + SCRIPT + " from the plugin", e);
            }
        }
    }
}
