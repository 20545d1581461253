package dev.mocklesstester.maven;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.before.Checkout;
import dev.mocklesstester.core.before.OldBuild;
import dev.mocklesstester.core.io.Digest;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.WorkFolder;
import dev.mocklesstester.core.options.Options;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.maven.execution.MavenExecutionRequest;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.descriptor.PluginDescriptor;
import org.apache.maven.project.MavenProject;

/** Builds an old revision in a second process of this Maven, with the settings, profiles and properties of this run. */
final class OldMavenBuild implements OldBuild {
    /** These switch off checks that builds run before they compile. They take time, and shape no class. */
    private static final List<String> SKIPPED = List.of(
            "mockless.skip",
            "checkstyle.skip",
            "enforcer.skip",
            "spotless.check.skip",
            "spring-javaformat.skip",
            "rat.skip",
            "jacoco.skip");

    /** These are about this run, and would stop the old revision from being compiled or would compile it wrongly. */
    private static final Set<String> NOT_PASSED = Set.of("maven.main.skip", "maven.resources.skip", "maven.repo.local");

    private final MavenSession session;
    private final MavenExecutionRequest request;
    private final PluginDescriptor plugin;
    private final MavenProject started;

    OldMavenBuild(ModuleBuild build, PluginDescriptor plugin) {
        this.session = build.session();
        this.request = session.getRequest();
        this.plugin = plugin;
        this.started = Objects.requireNonNullElse(
                session.getTopLevelProject(), session.getProjects().get(0));
    }

    @Override
    public WorkFolder work() {
        return BuildEnd.workFolder(aggregators().get(0));
    }

    @Override
    public String settings() {
        Digest digest = new Digest().add(plugin.getId() + arguments() + modules());
        settingsFiles().values().forEach(file -> digest.add(Digest.of(Disk.read(file.toPath()))));
        return digest.hex();
    }

    @Override
    public Collection<Path> files() {
        Set<Path> poms = new TreeSet<>();
        for (MavenProject module : session.getProjects()) {
            for (MavenProject pom = module; pom != null && pom.getFile() != null; pom = pom.getParent()) {
                poms.add(pom.getFile().toPath().normalize());
            }
        }
        return poms;
    }

    @Override
    public Optional<String> run(Checkout checkout, Path listings) {
        Optional<MavenProject> root = aggregators().stream()
                .filter(it -> checkout.covers(it.getFile().toPath()))
                .filter(it -> Files.exists(checkout.copyOf(it.getFile().toPath())))
                .findFirst();
        if (root.isEmpty()) {
            return Optional.empty();
        }
        Path pom = checkout.copyOf(root.get().getFile().toPath());
        ProcessBuilder maven = new ProcessBuilder(executable(), "--batch-mode", "--quiet", "--file", pom.toString());
        maven.command().addAll(arguments());
        if (root.get() != started
                || session.getProjects().size() < session.getAllProjects().size()) {
            String wanted = modules().stream()
                    .map(checkout::copyOf)
                    .filter(Files::exists)
                    .map(file -> "./" + pom.getParent().relativize(file))
                    .collect(Collectors.joining(","));
            if (wanted.isEmpty()) {
                return Optional.empty();
            }
            maven.command().addAll(List.of("--projects", wanted, "--also-make"));
        }
        String goal = plugin.getId() + ":" + OldClasspathMojo.GOAL;
        maven.command().addAll(List.of("-D" + OldClasspathMojo.LISTINGS + "=" + listings, "process-classes", goal));
        setUp(maven.environment(), checkout, pom);
        return await(maven.directory(pom.getParent().toFile()), listings.resolveSibling("maven.log"));
    }

    /** Lists the project in which Maven was started and the parents that have it as a module, the outermost first. */
    private List<MavenProject> aggregators() {
        List<MavenProject> chain = new ArrayList<>(List.of(started));
        for (MavenProject parent = started.getParent();
                parent != null && parent.getFile() != null;
                parent = parent.getParent()) {
            Path folder = parent.getBasedir().toPath();
            Path child = chain.get(0).getBasedir().toPath();
            if (parent.getModules().stream()
                    .anyMatch(name -> folder.resolve(name).normalize().equals(child))) {
                chain.add(0, parent);
            }
        }
        return chain;
    }

    /** Lists the POMs of the modules that this run works on. */
    private List<Path> modules() {
        return session.getProjects().stream()
                .filter(module -> !ModuleMojo.isAggregator(module))
                .map(module -> module.getFile().toPath())
                .collect(Collectors.toList());
    }

    private List<String> arguments() {
        List<String> arguments = new ArrayList<>(List.of("-Dstyle.color=never"));
        arguments.add("-Dmaven.repo.local="
                + session.getRepositorySession()
                        .getLocalRepository()
                        .getBasedir()
                        .getAbsolutePath());
        if (request.isOffline()) {
            arguments.add("--offline");
        }
        settingsFiles().forEach((flag, file) -> arguments.addAll(List.of(flag, file.getAbsolutePath())));
        request.getActiveProfiles().forEach(profile -> arguments.add("-P" + profile));
        request.getInactiveProfiles().forEach(profile -> arguments.add("-P-" + profile));
        Properties given = session.getUserProperties();
        for (String name : new TreeSet<>(given.stringPropertyNames())) {
            if (!name.startsWith(Options.PREFIX) && !NOT_PASSED.contains(name) && !SKIPPED.contains(name)) {
                arguments.add("-D" + name + "=" + given.getProperty(name));
            }
        }
        SKIPPED.forEach(name -> arguments.add("-D" + name + "=true"));
        return arguments;
    }

    private Map<String, File> settingsFiles() {
        Map<String, File> files = new TreeMap<>();
        files.put("--settings", request.getUserSettingsFile());
        files.put("--global-settings", request.getGlobalSettingsFile());
        files.put("--toolchains", request.getUserToolchainsFile());
        files.put("--global-toolchains", request.getGlobalToolchainsFile());
        files.values().removeIf(file -> file == null || !file.isFile());
        return files;
    }

    private void setUp(Map<String, String> environment, Checkout checkout, Path pom) {
        Checkout.isolate(environment);
        environment
                .keySet()
                .removeAll(Set.of("MAVEN_ARGS", "MAVEN_DEBUG_OPTS", "MAVEN_CONFIG", "MAVEN_PROJECTBASEDIR"));
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        // The build is too short to repay the optimising compiler. The user's own options may override this.
        environment.put("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 " + environment.getOrDefault("MAVEN_OPTS", ""));
        // Maven would look upwards for .mvn, and could find the user's, since the checkout lies below their project.
        Path base = pom.getParent();
        for (Path folder = base; folder.startsWith(checkout.root()); folder = folder.getParent()) {
            if (Files.isDirectory(folder.resolve(".mvn"))) {
                base = folder;
                break;
            }
        }
        environment.put("MAVEN_BASEDIR", base.toString());
    }

    private static String executable() {
        String name = File.separatorChar == '\\' ? "mvn.cmd" : "mvn";
        Path own = Path.of(System.getProperty("maven.home", ""), "bin", name);
        return own.isAbsolute() && Files.isExecutable(own) ? own.toString() : name;
    }

    private static Optional<String> await(ProcessBuilder command, Path log) {
        Process maven;
        try {
            maven = command.redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            maven.getOutputStream().close();
        } catch (IOException e) {
            throw new MocklessException(
                    "Could not start Maven to build the old revision: " + e.getMessage()
                            + ". Put mvn on the PATH, or compare with a jar: {option:against=JAR}.",
                    e);
        }
        Thread onExit = new Thread(maven::destroy, "mocklesstester-stop");
        Runtime.getRuntime().addShutdownHook(onExit);
        int status = maven.onExit().join().exitValue();
        try {
            Runtime.getRuntime().removeShutdownHook(onExit);
        } catch (IllegalStateException shuttingDown) {
            // The hook has run already.
        }
        return status == 0 ? Optional.empty() : Optional.of(Disk.readText(log));
    }
}
