package dev.mocklesstester.core.job;

import dev.mocklesstester.core.BuildTool;
import dev.mocklesstester.core.Console;
import dev.mocklesstester.core.io.ClassFiles;
import dev.mocklesstester.core.io.Digest;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.options.Option;
import dev.mocklesstester.core.options.Options;
import dev.mocklesstester.core.project.ProjectModel;
import dev.mocklesstester.core.project.SourcesJars;
import java.io.File;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** A run on one module: all that a step needs to know. It is saved, since Gradle's steps are separate tasks. */
public final class Job {
    private static final int LONGEST_INCLUDES = 2000;

    private final Saved saved;
    private final WorkFolder work;
    private final Console console;
    private String keyFromTool;

    private Job(Saved saved, WorkFolder work, Console console) {
        this.saved = saved;
        this.work = work;
        this.console = console.spelling(saved.tool);
    }

    /**
     * @param project the module, whose first test source root is where tests go by default
     * @param buildRoot the folder of the whole build's top-level project
     */
    public static Job create(
            BuildTool tool, ProjectModel project, Options options, Path buildRoot, WorkFolder work, Console console) {
        project.dropUnwrittenOutputs(work.root().getParent());
        project.dependencySources = SourcesJars.beside(project.testCompileClasspath);
        Saved saved = new Saved();
        saved.tool = tool;
        saved.project = project;
        saved.options = options;
        saved.buildRoot = buildRoot;
        return new Job(saved, work, console);
    }

    public static Job load(WorkFolder work, Console console) {
        return new Job(Json.read(work.job(), Saved.class), work, console);
    }

    public void save() {
        Json.write(work.job(), saved);
    }

    /** Saves the job for a goal's report on the whole build. */
    public void saveFor(String goal) {
        Json.write(work.jobOf(goal), saved);
    }

    /** Returns what {@link #saveFor} has saved, which is nothing in a module that the goal has skipped unread. */
    public static Optional<Job> savedFor(String goal, WorkFolder work, Console console) {
        return Optional.of(work.jobOf(goal))
                .filter(Files::exists)
                .map(file -> new Job(Json.read(file, Saved.class), work, console));
    }

    /** Sets the API key from the Maven server that {@code llm.serverId} names. It is not saved with the job. */
    public void useKey(String key) {
        keyFromTool = key;
    }

    /** Returns the model's key. It is read only when a step runs, so that no cache of the build tool holds it. */
    public Optional<String> key() {
        return Optional.ofNullable(keyFromTool)
                .or(() -> options().find(Option.API_KEY_ENV).map(System::getenv))
                .map(String::strip)
                .filter(key -> !key.isEmpty());
    }

    /** Leaves classes out of the coverage totals, as the project's JaCoCo does. Call it before the job is saved. */
    public void excludeFromCoverage(Predicate<String> binaryNames) {
        ClassFiles.in(project().classDirs).keySet().stream().filter(binaryNames).forEach(saved.coverageExclusions::add);
    }

    public Set<String> coverageExclusions() {
        return saved.coverageExclusions;
    }

    /**
     * Returns the JVM argument that has JaCoCo record the module's own packages and spend no time on others. The test
     * classes are recorded too, which shows the tests that the build does not run.
     */
    public String baselineAgentArgument() {
        Set<String> patterns = new TreeSet<>();
        List<Path> folders = new ArrayList<>(project().classDirs);
        folders.addAll(project().testClassDirs);
        for (String name : ClassFiles.in(folders).keySet()) {
            String[] parts = name.split("\\.", 4);
            patterns.add(
                    parts.length == 1 ? name : String.join(".", List.of(parts).subList(0, parts.length - 1)) + ".*");
        }
        String includes = String.join(":", patterns);
        boolean fitsCommandLine = includes.length() <= LONGEST_INCLUDES && includes.matches("[\\w.:*]+");
        return "-javaagent:" + work.jacocoAgent() + "=destfile=" + work.baselineExec()
                + (fitsCommandLine ? ",includes=" + includes : "");
    }

    /** Returns the binary names of the build's test classes and of the staged ones. */
    public Set<String> testClasses() {
        List<Path> folders = new ArrayList<>(project().testClassDirs);
        folders.add(work.verifyClasses());
        return ClassFiles.in(folders).keySet();
    }

    public BuildTool tool() {
        return saved.tool;
    }

    public ProjectModel project() {
        return saved.project;
    }

    public Options options() {
        return saved.options;
    }

    public WorkFolder work() {
        return work;
    }

    public Console console() {
        return console;
    }

    /** Returns the value of a path option, resolved against the module's folder. */
    public Optional<Path> path(Option<Path> option) {
        return options()
                .find(option)
                .map(path -> project().baseDir.resolve(path).normalize());
    }

    /** Reads a source file in the module's encoding. */
    public String readSource(Path file) {
        return new String(Disk.read(file), Charset.forName(project().encoding));
    }

    public Path outputDir() {
        return path(Option.OUTPUT_DIR).orElseGet(() -> project().testSourceRoots.get(0));
    }

    /** Returns the source root that holds copies of the staged files for the build's formatter, compiler and checks. */
    public Path offeredSources() {
        return work.offeredSources(project().baseDir, outputDir());
    }

    /** Returns the state folder. The whole build has one, so a relative path is resolved against the build's root. */
    public Path stateDir() {
        return belowRoot(options().find(Option.STATE_DIR).orElse(Path.of(".mocklesstester")));
    }

    public Optional<Path> shardDir() {
        return options().find(Option.SHARD_DIR).map(this::belowRoot);
    }

    /** A file name for the module that is the same in every checkout, whatever the top folder is called. */
    public String moduleId() {
        String path = display(project().baseDir).replace(File.separatorChar, '/');
        // Gradle may have named the top project after its folder.
        String name = path.isEmpty() && tool() == BuildTool.GRADLE ? "root" : project().name;
        return name.replaceAll("[^\\w-]", "_") + "-"
                + new Digest().add(path).hex().substring(0, 8);
    }

    public Optional<Path> promptDir() {
        return options().find(Option.PROMPT_DIR).map(this::belowRoot);
    }

    private Path belowRoot(Path path) {
        return saved.buildRoot.resolve(path).normalize();
    }

    public Path buildRoot() {
        return saved.buildRoot;
    }

    /** Returns a path as it is shown to the user: relative to the build's root if it lies below that. */
    public String display(Path path) {
        return (path.startsWith(saved.buildRoot) ? saved.buildRoot.relativize(path) : path).toString();
    }

    private static final class Saved {
        BuildTool tool;
        ProjectModel project;
        Options options;
        Path buildRoot;
        Set<String> coverageExclusions = new TreeSet<>();
    }
}
