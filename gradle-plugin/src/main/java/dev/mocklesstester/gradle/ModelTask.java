package dev.mocklesstester.gradle;

import dev.mocklesstester.core.BuildTool;
import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.io.ClassFiles;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.options.Option;
import dev.mocklesstester.core.options.Options;
import dev.mocklesstester.core.project.Framework;
import dev.mocklesstester.core.project.JavacSettings;
import dev.mocklesstester.core.project.ProjectModel;
import dev.mocklesstester.core.project.UnsuitableModule;
import dev.mocklesstester.core.report.ResultFile;
import java.io.File;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.gradle.api.DefaultTask;
import org.gradle.api.artifacts.ResolveException;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.FileCollection;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.MapProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.provider.SetProperty;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.UntrackedTask;

/** Holds what a {@link ProjectModel} is made from, in lazy properties that the configuration cache can store. */
@UntrackedTask(because = "its results belong to one run")
public abstract class ModelTask extends DefaultTask implements Step {
    @Internal
    public abstract MapProperty<String, String> getOptions();

    @Internal
    public abstract Property<String> getModuleName();

    @Internal
    public abstract DirectoryProperty getRootDir();

    @Internal
    public abstract DirectoryProperty getProjectDir();

    @Internal
    public abstract ConfigurableFileCollection getSourceRoots();

    @Internal
    public abstract ConfigurableFileCollection getTestSourceRoots();

    @Internal
    public abstract ConfigurableFileCollection getClassDirs();

    @Internal
    public abstract ConfigurableFileCollection getTestClassDirs();

    @Internal
    public abstract ConfigurableFileCollection getTestCompileClasspath();

    @Internal
    public abstract ConfigurableFileCollection getTestRuntimeClasspath();

    @Internal
    public abstract ConfigurableFileCollection getRunnerClasspath();

    @Internal
    public abstract MapProperty<String, String> getLibraries();

    @Internal
    public abstract SetProperty<Framework> getRunnable();

    @Internal
    public abstract ConfigurableFileCollection getOtherSourceRoots();

    @Internal
    public abstract ConfigurableFileCollection getOtherTestSourceRoots();

    @Internal
    public abstract ConfigurableFileCollection getTestResourceDirs();

    @Internal
    public abstract Property<String> getEncoding();

    @Internal
    public abstract ListProperty<String> getJavacArguments();

    @Internal
    public abstract DirectoryProperty getJavaHome();

    @Internal
    public abstract ListProperty<String> getJvmArguments();

    @Internal
    public abstract MapProperty<String, String> getSystemProperties();

    @Internal
    public abstract MapProperty<String, String> getEnvironment();

    @Internal
    public abstract SetProperty<String> getRemovedVariables();

    @Internal
    public abstract DirectoryProperty getWorkingDir();

    @Internal
    public abstract MapProperty<String, String> getCommandLineProperties();

    @Internal
    public abstract DirectoryProperty getGradleUserHome();

    @Internal
    public abstract RegularFileProperty getBuildScript();

    /** Whether the build has other projects. */
    @Internal
    public abstract Property<Boolean> getHasSiblings();

    /** Returns true for a task that also works in a project with nothing but tests, or with only JUnit 3 tests. */
    boolean onlyReadsTests() {
        return false;
    }

    /** Returns the file in which the task's goal answers, if it has one. */
    Optional<ResultFile> result() {
        return Optional.empty();
    }

    /** Returns the job for this project. If there is nothing to do here, it prints why and returns none. */
    final Optional<Job> job() {
        Options options = Options.parse(getOptions().get());
        if (options.get(Option.SKIP)) {
            getLogger().lifecycle(skipped("Skipped, as {option:skip} is set"));
            return Optional.empty();
        }
        if (!onlyReadsTests() && ClassFiles.in(paths(getClassDirs())).isEmpty()) {
            getLogger().lifecycle(skipped("Skipped, as " + getModuleName().get() + " has no classes of its own"));
            return Optional.empty();
        }
        try {
            return Optional.of(Job.create(
                    BuildTool.GRADLE, model(), options, path(getRootDir()), Step.workFolder(this), Step.console(this)));
        } catch (UnsuitableModule e) {
            e.skipOrFail(
                    getModuleName().get(),
                    getHasSiblings().get(),
                    Step.console(this).spelling(BuildTool.GRADLE));
            skipped("Skipped " + getModuleName().get() + ". " + e.getMessage());
            return Optional.empty();
        }
    }

    /** Puts the reason in the goal's result file, if it has one, and returns it in Gradle's syntax. */
    private String skipped(String reason) {
        String spelt = BuildTool.GRADLE.spell(reason);
        result().ifPresent(result -> result.skipped(Step.workFolder(this), spelt));
        return spelt;
    }

    private ProjectModel model() {
        ProjectModel model = new ProjectModel();
        model.name = getModuleName().get();
        model.baseDir = path(getProjectDir());
        model.sourceRoots = paths(getSourceRoots());
        model.generatedSourceRoots = model.sourceRoots.stream()
                .filter(root -> root.startsWith(path(getBuildDirectory())))
                .collect(Collectors.toList());
        model.testSourceRoots = paths(getTestSourceRoots());
        model.otherSourceRoots = paths(getOtherSourceRoots());
        model.otherTestSourceRoots = paths(getOtherTestSourceRoots());
        model.testResourceDirs = paths(getTestResourceDirs());
        model.classDirs = paths(getClassDirs());
        model.testClassDirs = paths(getTestClassDirs());
        model.testCompileClasspath = paths(getTestCompileClasspath());
        model.testRuntimeClasspath = paths(getTestRuntimeClasspath());
        model.encoding = getEncoding().getOrElse(Charset.defaultCharset().name());
        model.javaHome = path(getJavaHome());
        new JavacSettings(getJavacArguments().get()).applyTo(model);
        model.testJvm.args = getJvmArguments().get();
        model.testJvm.systemProperties.putAll(getSystemProperties().get());
        model.testJvm.environment.putAll(getEnvironment().get());
        model.testJvm.removeVariables(getRemovedVariables().get());
        model.testJvm.workingDir = path(getWorkingDir());
        model.withhold(
                new GradleInputs(path(getRootDir()), path(getGradleUserHome()))
                        .outsideValues(model, getBuildScript().get().getAsFile().toPath())
                        .add(getCommandLineProperties().get()),
                path(getRootDir()));
        if (onlyReadsTests()) {
            return model;
        }
        model.framework =
                Framework.choose(getLibraries().get(), getRunnable().get(), model.testSourceRoots, BuildTool.GRADLE);
        model.runnerClasspath = runnerClasspath();
        return model;
    }

    private List<Path> runnerClasspath() {
        try {
            return paths(getRunnerClasspath());
        } catch (ResolveException e) {
            throw new MocklessException(
                    "Could not get "
                            + String.join(
                                    ", ",
                                    Framework.missingRunnerParts(getLibraries().get()))
                            + ", which launches the project's JUnit. Run once without --offline, or declare it as a"
                            + " test dependency.",
                    e);
        }
    }

    private static Path path(DirectoryProperty folder) {
        return folder.get().getAsFile().toPath();
    }

    private static List<Path> paths(FileCollection files) {
        return files.getFiles().stream().map(File::toPath).collect(Collectors.toList());
    }
}
