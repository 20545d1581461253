package dev.mocklesstester.maven;

import dev.mocklesstester.core.BuildTool;
import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.options.Options;
import dev.mocklesstester.core.project.Framework;
import dev.mocklesstester.core.project.JavaHome;
import dev.mocklesstester.core.project.JavacSettings;
import dev.mocklesstester.core.project.ProjectModel;
import dev.mocklesstester.core.project.TestJvm;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.artifact.versioning.ComparableVersion;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.Toolchain;
import org.apache.maven.toolchain.ToolchainManager;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.resolution.ArtifactRequest;
import org.eclipse.aether.resolution.ArtifactResolutionException;

/** Translates a Maven module, with its compiler and Surefire settings, into a {@link ProjectModel}. */
final class ModelReader {
    private static final String PROVIDER = "org.apache.maven.surefire:surefire-";
    private static final String JUNITS_OWN_PROVIDER = "org.junit.platform:junit-platform-surefire-provider";

    private final ModuleBuild build;
    private final MavenProject project;
    private final MojoSettings compiler;
    private final MojoSettings surefire;
    private final ToolchainManager toolchains;
    private final RepositorySystem repositories;

    ModelReader(ModuleBuild build, ToolchainManager toolchains, RepositorySystem repositories) {
        this.build = build;
        this.project = build.project();
        this.compiler = build.testCompile();
        this.surefire = build.surefire();
        this.toolchains = toolchains;
        this.repositories = repositories;
    }

    /** Reads the model without choosing a test framework, since the module may have none. */
    ProjectModel readLayout() {
        ProjectModel model = new ProjectModel();
        model.name = project.getArtifactId();
        model.baseDir = project.getBasedir().toPath();
        readSources(model);
        readClasspaths(model);
        model.encoding =
                compiler.text("encoding").orElse(Charset.defaultCharset().name());
        model.javaHome = javaHome();
        new JavacSettings(javacArguments()).applyTo(model);
        model.testJvm = testJvm();
        model.withhold(
                MavenInputs.outsideValues(build, model),
                ModuleMojo.topOf(project).getBasedir().toPath());
        return model;
    }

    ProjectModel read() {
        ProjectModel model = readLayout();
        Map<String, String> libraries = new TreeMap<>();
        for (Artifact artifact : project.getArtifacts()) {
            libraries.put(artifact.getGroupId() + ":" + artifact.getArtifactId(), artifact.getBaseVersion());
        }
        Set<Framework> runnable = runnable(libraries);
        model.framework = Framework.choose(libraries, runnable, model.testSourceRoots, BuildTool.MAVEN);
        // Add the launcher even if new tests use another framework, to run existing Jupiter tests against mutants.
        if (runnable.contains(Framework.JUPITER)) {
            model.runnerClasspath = Framework.missingRunnerParts(libraries).stream()
                    .map(this::resolve)
                    .collect(Collectors.toList());
        }
        return model;
    }

    private void readSources(ProjectModel model) {
        Path buildDir = path(project.getBuild().getDirectory());
        model.sourceRoots = paths(project.getCompileSourceRoots().stream());
        model.generatedSourceRoots = model.sourceRoots.stream()
                .filter(root -> root.startsWith(buildDir))
                .collect(Collectors.toList());
        model.testSourceRoots = paths(Stream.concat(
                Stream.of(project.getBuild().getTestSourceDirectory()), project.getTestCompileSourceRoots().stream()));
        model.otherSourceRoots = paths(otherModules().flatMap(other -> other.getCompileSourceRoots().stream()));
        model.otherTestSourceRoots = paths(otherModules().flatMap(other -> other.getTestCompileSourceRoots().stream()));
    }

    private Stream<MavenProject> otherModules() {
        return build.session().getProjects().stream()
                .filter(other -> !other.getId().equals(project.getId()) && !ModuleMojo.isAggregator(other));
    }

    private void readClasspaths(ProjectModel model) {
        model.classDirs = List.of(path(project.getBuild().getOutputDirectory()));
        model.testClassDirs = List.of(path(project.getBuild().getTestOutputDirectory()));
        model.testResourceDirs = model.testClassDirs;
        model.testCompileClasspath = paths(classpath(artifact -> true));
        SurefireClasspath runtime = new SurefireClasspath(build, repositories);
        model.testRuntimeClasspath = paths(Stream.concat(classpath(runtime.kept()), runtime.added().stream()));
    }

    private Stream<String> classpath(Predicate<Artifact> wanted) {
        return Stream.concat(
                Stream.of(
                        project.getBuild().getTestOutputDirectory(),
                        project.getBuild().getOutputDirectory()),
                project.getArtifacts().stream()
                        .filter(artifact -> artifact.getFile() != null
                                && artifact.getArtifactHandler().isAddedToClasspath())
                        .filter(wanted)
                        .map(artifact -> artifact.getFile().getPath()));
    }

    /** The JDK that Surefire would fork. */
    private Path javaHome() {
        return surefire.text("jvm")
                .or(() -> toolchain().map(jdk -> jdk.findTool("java")))
                .map(java -> JavaHome.of(Path.of(java)))
                .orElse(Path.of(System.getProperty("java.home")));
    }

    private Optional<Toolchain> toolchain() {
        Map<String, String> wanted = surefire.map("jdkToolchain");
        List<Toolchain> matching =
                wanted.isEmpty() ? List.of() : toolchains.getToolchains(build.session(), "jdk", wanted);
        return matching.stream()
                .findFirst()
                .or(() -> Optional.ofNullable(toolchains.getToolchainFromBuildContext("jdk", build.session())));
    }

    private List<String> javacArguments() {
        List<String> args = new ArrayList<>();
        for (List<String> level : List.of(
                List.of("-source", "testSource", "source"),
                List.of("-target", "testTarget", "target"),
                List.of("--release", "testRelease", "release"))) {
            compiler.text(level.get(1))
                    .or(() -> compiler.text(level.get(2)))
                    .ifPresent(value -> args.addAll(List.of(level.get(0), value)));
        }
        for (List<String> flag : List.of(
                List.of("-Werror", "failOnWarning"),
                List.of("-deprecation", "showDeprecation"),
                List.of("-parameters", "parameters"),
                List.of("--enable-preview", "enablePreview"))) {
            if (compiler.flag(flag.get(1))) {
                args.add(flag.get(0));
            }
        }
        args.addAll(compiler.list("compilerArgs"));
        compiler.text("testCompilerArgument")
                .or(() -> compiler.text("compilerArgument"))
                .ifPresent(args::add);
        return args;
    }

    private TestJvm testJvm() {
        TestJvm jvm = new TestJvm();
        jvm.args = new ArrayList<>(surefire.flag("enableAssertions") ? List.of("-ea") : List.of());
        jvm.args.addAll(Surefire.jvmArguments(build, surefire));
        jvm.args.replaceAll(ArgLine::forFirstFork);
        jvm.systemProperties.put("basedir", project.getBasedir().getPath());
        jvm.systemProperties.putAll(surefire.map("systemProperties"));
        // A missing properties file is no error, as Surefire only warns of it.
        surefire.text("systemPropertiesFile").ifPresent(file -> Disk.readProperties(path(file))
                .forEach((key, value) -> jvm.systemProperties.put(key.toString(), value.toString())));
        jvm.systemProperties.putAll(surefire.map("systemPropertyVariables"));
        boolean promotes =
                !surefire.text("promoteUserPropertiesToSystemProperties").equals(Optional.of("false"));
        build.session().getUserProperties().forEach((key, value) -> {
            // Surefire passes -D properties to tests. Leave out ours, or each new option would void the baseline.
            if (promotes && !key.toString().startsWith(Options.PREFIX)) {
                jvm.systemProperties.put(key.toString(), value.toString());
            }
        });
        jvm.systemProperties.replaceAll((key, value) -> ArgLine.forFirstFork(value));
        jvm.environment = surefire.map("environmentVariables");
        jvm.removeVariables(surefire.list("excludedEnvironmentVariables"));
        jvm.workingDir =
                path(ArgLine.forFirstFork(surefire.text("workingDirectory").orElse("")));
        return jvm;
    }

    /** Returns the frameworks that Surefire runs, with a provider that the POM names or with the one that it picks. */
    private Set<Framework> runnable(Map<String, String> libraries) {
        Set<String> all = new TreeSet<>(libraries.keySet());
        surefire.plugin().getDependencies().forEach(added -> all.add(added.getGroupId() + ":" + added.getArtifactId()));
        Set<Framework> pinned = EnumSet.noneOf(Framework.class);
        if (all.contains(PROVIDER + "junit4") || all.contains(PROVIDER + "junit47")) {
            pinned.add(Framework.JUNIT4);
        }
        if (all.contains(PROVIDER + "testng")) {
            pinned.add(Framework.TESTNG);
        }
        if (all.contains(PROVIDER + "junit-platform") || all.contains(JUNITS_OWN_PROVIDER)) {
            pinned.addAll(Framework.onThePlatform(all));
        }
        if (!pinned.isEmpty()) {
            return pinned;
        }
        if (!surefire.list("suiteXmlFiles").isEmpty() && libraries.containsKey("org.testng:testng")) {
            return EnumSet.of(Framework.TESTNG);
        }
        if (!libraries.containsKey("org.junit.jupiter:junit-jupiter-api") || !surefireFindsJupiter(libraries)) {
            return EnumSet.of(Framework.JUNIT4, Framework.TESTNG);
        }
        Set<Framework> onThePlatform = Framework.onThePlatform(all);
        // When Surefire has to fetch Jupiter's engine, it also fetches the engine for JUnit 4.
        if (!all.contains("org.junit.jupiter:junit-jupiter-engine") && isSurefireAtLeast("3.0.0")) {
            onThePlatform.add(Framework.JUNIT4);
        }
        return onThePlatform;
    }

    private boolean isSurefireAtLeast(String version) {
        return new ComparableVersion(surefire.plugin().getVersion()).compareTo(new ComparableVersion(version)) >= 0;
    }

    /** Surefire knows the JUnit Platform from 2.22, and fetches a missing engine from 3.0.0-M4. */
    private boolean surefireFindsJupiter(Map<String, String> libraries) {
        boolean hasEngine = libraries.containsKey("org.junit.jupiter:junit-jupiter-engine");
        return isSurefireAtLeast(hasEngine ? "2.22.0" : "3.0.0-M4")
                || surefire.plugin().getDependencies().stream()
                        .anyMatch(added -> added.getGroupId().startsWith("org.junit."));
    }

    private Path resolve(String coordinates) {
        ArtifactRequest request =
                new ArtifactRequest(new DefaultArtifact(coordinates), project.getRemoteProjectRepositories(), null);
        try {
            return repositories
                    .resolveArtifact(build.session().getRepositorySession(), request)
                    .getArtifact()
                    .getFile()
                    .toPath();
        } catch (ArtifactResolutionException e) {
            throw new MocklessException(
                    "Could not get " + coordinates + ", which launches the project's JUnit. Run once without -o, or"
                            + " declare it as a test dependency.",
                    e);
        }
    }

    private List<Path> paths(Stream<String> names) {
        return names.map(this::path).distinct().collect(Collectors.toList());
    }

    private Path path(String name) {
        return project.getBasedir().toPath().resolve(name).normalize();
    }
}
