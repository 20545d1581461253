package dev.mocklesstester.gradle;

import dev.mocklesstester.core.job.WorkFolder;
import dev.mocklesstester.core.project.Framework;
import dev.mocklesstester.core.project.TestJvm;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.gradle.api.GradleException;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.artifacts.Dependency;
import org.gradle.api.artifacts.ModuleVersionIdentifier;
import org.gradle.api.artifacts.result.ResolvedComponentResult;
import org.gradle.api.file.FileCollection;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.SourceSetContainer;
import org.gradle.api.tasks.compile.CompileOptions;
import org.gradle.api.tasks.compile.JavaCompile;
import org.gradle.api.tasks.testing.Test;
import org.gradle.api.tasks.testing.junit.JUnitOptions;
import org.gradle.api.tasks.testing.junitplatform.JUnitPlatformOptions;
import org.gradle.api.tasks.testing.testng.TestNGOptions;
import org.gradle.process.CommandLineArgumentProvider;
import org.gradle.testing.jacoco.plugins.JacocoTaskExtension;

/** Everything that our tasks take from the project's own source sets, and the tasks that compile and run its tests. */
final class ProjectWiring {
    private static final String FIXTURES = "testFixtures";

    private final Project project;
    private final String suite;

    /** @param suite the name of a source set, and of the task that runs it */
    ProjectWiring(Project project, String suite) {
        this.project = project;
        this.suite = suite;
        if (sourceSets(project).findByName(suite) == null
                || !project.getTasks().withType(Test.class).getNames().contains(suite)) {
            Set<String> known = new TreeSet<>(sourceSets(project).getNames());
            known.retainAll(project.getTasks().withType(Test.class).getNames());
            throw new GradleException("mockless.testSuite is '" + suite + "', but " + project + " has no source set and"
                    + " Test task of that name. Choose one of " + String.join(", ", known) + ".");
        }
    }

    static Set<File> mainSources(Project project) {
        return sourceSets(project)
                .getByName(SourceSet.MAIN_SOURCE_SET_NAME)
                .getJava()
                .getSrcDirs();
    }

    void describeProject(ModelTask task) {
        task.dependsOn(tests().getOutput(), test().getClasspath());
        describe(task);
    }

    /** Describes the project without depending on its test classes, for a task that must work while they are broken. */
    void describeProjectWithoutTestClasses(ModelTask task) {
        task.dependsOn(tests().getProcessResourcesTaskName());
        for (String name : List.of(
                tests().getCompileClasspathConfigurationName(), tests().getRuntimeClasspathConfigurationName())) {
            task.dependsOn(project.getConfigurations().named(name));
        }
        describe(task);
    }

    /** Returns the same files without the project's test classes, and without depending on the tasks that make them. */
    private FileCollection withoutTestClasses(FileCollection files) {
        FileCollection classes = tests().getOutput().getClassesDirs();
        return project.files((Callable<Object>) () -> files.minus(classes).getFiles());
    }

    private void describe(ModelTask task) {
        SourceSet main = sourceSets(project).getByName(SourceSet.MAIN_SOURCE_SET_NAME);
        SourceSet tests = tests();
        JavaCompile compile = compileTestJava();
        Test test = test();
        task.dependsOn(main.getOutput());
        task.getBuildDirectory().set(project.getLayout().getBuildDirectory());
        task.getModuleName()
                .set(
                        project.getParent() == null
                                ? project.getName()
                                : project.getPath().substring(1));
        task.getRootDir().set(project.getRootDir());
        task.getProjectDir().set(project.getProjectDir());
        task.getSourceRoots()
                .from(main.getJava().getSourceDirectories(), main.getOutput().getGeneratedSourcesDirs());
        task.getTestSourceRoots().from(tests.getJava().getSourceDirectories());
        task.getClassDirs().from(main.getOutput().getClassesDirs());
        task.getTestClassDirs().from(test.getTestClassesDirs());
        task.getTestResourceDirs().from(tests.getOutput().getResourcesDir());
        task.getTestCompileClasspath().from(tests.getOutput(), compile.getClasspath());
        SourceSet fixtures = sourceSets(project).findByName(FIXTURES);
        if (fixtures != null && suite.equals(SourceSet.TEST_SOURCE_SET_NAME)) {
            task.getTestSourceRoots().from(fixtures.getJava().getSourceDirectories());
            task.getTestClassDirs().from(fixtures.getOutput().getClassesDirs());
            // Gradle gives such a project's own classes to its tests as jars, which the workers take for libraries.
            task.getTestRuntimeClasspath().from(tests.getOutput(), fixtures.getOutput(), main.getOutput());
        }
        task.getTestRuntimeClasspath().from(test.getClasspath());
        task.getEncoding().set(project.provider(() -> compile.getOptions().getEncoding()));
        task.getJavacArguments().set(project.provider(() -> javacArguments(compile)));
        task.getJavaHome().set(test.getJavaLauncher().map(launcher -> launcher.getMetadata()
                .getInstallationPath()));
        task.getJvmArguments().set(project.provider(() -> jvmArguments(test)));
        task.getSystemProperties().set(project.provider(() -> propertiesForWorkers(test)));
        task.getEnvironment().set(project.provider(() -> addedEnvironment(test)));
        task.getCommandLineProperties()
                .set(project.getGradle().getStartParameter().getProjectProperties());
        task.getGradleUserHome().set(project.getGradle().getGradleUserHomeDir());
        task.getBuildScript().set(project.getBuildFile());
        task.getRemovedVariables().set(project.provider(() -> TestTaskSettings.removedVariables(test)));
        task.getWorkingDir().fileProvider(project.provider(test::getWorkingDir));
        task.getRunnable().set(project.provider(() -> runnable(test, libraries(project, tests))));
        task.getHasSiblings()
                .set(project.getParent() != null || !project.getChildProjects().isEmpty());
        task.getLibraries().set(project.provider(() -> libraries(project, tests)));
        task.getRunnerClasspath().from((Callable<Object>) () -> runnerParts(project, libraries(project, tests)));
    }

    void copyCompileSettings(CompileTask task, boolean usesTestClasses) {
        JavaCompile from = compileTestJava();
        WorkFolder work = Step.workFolder(task);
        task.setSource(work.verifySources().toFile());
        task.getDestinationDirectory().set(work.verifyClasses().toFile());
        FileCollection classpath = tests().getOutput().plus(from.getClasspath());
        task.setClasspath(usesTestClasses ? classpath : withoutTestClasses(classpath));
        task.getJavaCompiler().set(from.getJavaCompiler());
        task.setSourceCompatibility(from.getSourceCompatibility());
        task.setTargetCompatibility(from.getTargetCompatibility());
        task.setFinalizedBy(List.of());
        CompileOptions options = task.getOptions();
        options.setIncremental(false);
        options.setFailOnError(true);
        options.getRelease().set(from.getOptions().getRelease());
        options.setEncoding(from.getOptions().getEncoding());
        options.setDeprecation(from.getOptions().isDeprecation());
        options.setWarnings(from.getOptions().isWarnings());
        options.setAnnotationProcessorPath(from.getOptions().getAnnotationProcessorPath());
        options.getGeneratedSourceOutputDirectory()
                .set(work.verify().resolve("generated-sources").toFile());
        options.setCompilerArgs(new ArrayList<>(from.getOptions().getCompilerArgs()));
        replace(options.getCompilerArgumentProviders(), from.getOptions().getCompilerArgumentProviders());
        options.setFork(from.getOptions().isFork());
        options.getForkOptions().setJvmArgs(from.getOptions().getForkOptions().getJvmArgs());
        replace(
                options.getForkOptions().getJvmArgumentProviders(),
                from.getOptions().getForkOptions().getJvmArgumentProviders());
    }

    void copyTestSettings(RunnerTask task) {
        copyTestSettings(task, Optional.empty());
    }

    /** Puts the staged classes first on the classpath, and all tests in one JVM to show if ours disturb others. */
    void copyTestSettingsForStagedClasses(VerifyTask task, boolean usesTestClasses) {
        File staged = Step.workFolder(task).verifyClasses().toFile();
        if (usesTestClasses) {
            copyTestSettings(task);
            task.setTestClassesDirs(project.files(staged, task.getTestClassesDirs()));
            task.setClasspath(project.files(staged, task.getClasspath()));
        } else {
            copyTestSettings(task, Optional.of(compileTestJava()));
            task.setTestClassesDirs(project.files(staged));
            task.setClasspath(project.files(staged, withoutTestClasses(task.getClasspath())));
        }
        task.setMaxParallelForks(1);
    }

    private void copyTestSettings(RunnerTask task, Optional<Task> unwanted) {
        Test from = test();
        task.getSwitchedOff().set(TestTaskSettings.switchedOff(from));
        task.setTestClassesDirs(from.getTestClassesDirs());
        task.setClasspath(from.getClasspath());
        copyJvmSettings(from, task);
        copySelection(from, task);
        task.setForkEvery(from.getForkEvery());
        task.setMaxParallelForks(from.getMaxParallelForks());
        task.setIgnoreFailures(true);
        task.setFailFast(false);
        TestTaskSetUp.copy(from, task, unwanted);
        if (task.hasProperty("failOnNoDiscoveredTests")) { // From Gradle 9.
            turnOff(task.property("failOnNoDiscoveredTests"));
        }
        JacocoTaskExtension jacoco = task.getExtensions().findByType(JacocoTaskExtension.class);
        if (jacoco != null) {
            jacoco.setEnabled(false);
        }
        // Keep the results out of build/test-results, where CI would collect them as the build's own.
        File results = Step.workFolder(task).root().resolve(task.getName()).toFile();
        task.getBinaryResultsDirectory().set(new File(results, "binary"));
        task.getReports().getJunitXml().getOutputLocation().set(new File(results, "xml"));
        task.getReports().getJunitXml().getRequired().set(true);
        task.getReports().getHtml().getRequired().set(false);
    }

    private static void copyJvmSettings(Test from, RunnerTask to) {
        to.getJavaLauncher().set(from.getJavaLauncher());
        to.setJvmArgs(TestJvm.withoutJacoco(Objects.requireNonNullElse(from.getJvmArgs(), List.of())));
        replace(to.getJvmArgumentProviders(), argumentProviders(from));
        to.setSystemProperties(TestTaskSettings.systemProperties(from));
        to.getRemovedVariables().set(TestTaskSettings.removedVariables(from));
        to.setBootstrapClasspath(from.getBootstrapClasspath());
        to.getModularity().getInferModulePath().set(from.getModularity().getInferModulePath());
        to.getAddedEnvironment().set(addedEnvironment(from));
        to.setWorkingDir(from.getWorkingDir());
        to.setEnableAssertions(from.getEnableAssertions());
        to.setMinHeapSize(from.getMinHeapSize());
        to.setMaxHeapSize(from.getMaxHeapSize());
    }

    private static void copySelection(Test from, RunnerTask to) {
        if (from.getOptions() instanceof JUnitPlatformOptions) {
            to.useJUnitPlatform(options -> options.copyFrom((JUnitPlatformOptions) from.getOptions()));
        } else if (from.getOptions() instanceof JUnitOptions) {
            to.useJUnit(options -> options.copyFrom((JUnitOptions) from.getOptions()));
        } else if (from.getOptions() instanceof TestNGOptions) {
            to.useTestNG(options -> {
                options.copyFrom((TestNGOptions) from.getOptions());
                options.setUseDefaultListeners(false);
            });
            to.getInlineSuite().set(Objects.toString(((TestNGOptions) from.getOptions()).getSuiteXmlWriter(), null));
        }
        to.setScanForTestClasses(from.isScanForTestClasses());
        to.setIncludes(from.getIncludes());
        to.setExcludes(from.getExcludes());
        to.getFilter().setIncludePatterns(from.getFilter().getIncludePatterns().toArray(String[]::new));
        to.getFilter().setExcludePatterns(from.getFilter().getExcludePatterns().toArray(String[]::new));
        to.getFilter().setFailOnNoMatchingTests(false);
    }

    private static List<String> javacArguments(JavaCompile compile) {
        List<String> args = new ArrayList<>(
                List.of("-source", compile.getSourceCompatibility(), "-target", compile.getTargetCompatibility()));
        if (compile.getOptions().getRelease().isPresent()) {
            args.add("--release=" + compile.getOptions().getRelease().get());
        }
        if (compile.getOptions().isDeprecation()) {
            args.add("-deprecation");
        }
        args.addAll(compile.getOptions().getAllCompilerArgs());
        return args;
    }

    private static List<String> jvmArguments(Test test) {
        List<String> args = new ArrayList<>(test.getEnableAssertions() ? List.of("-ea") : List.of());
        args.addAll(Objects.requireNonNullElse(test.getJvmArgs(), List.of()));
        argumentProviders(test).forEach(provider -> provider.asArguments().forEach(args::add));
        return TestJvm.withoutJacoco(args);
    }

    private static List<CommandLineArgumentProvider> argumentProviders(Test test) {
        return test.getJvmArgumentProviders().stream()
                .filter(provider -> !provider.getClass().getName().startsWith("org.gradle.testing.jacoco."))
                .collect(Collectors.toList());
    }

    private static Map<String, String> propertiesForWorkers(Test test) {
        Map<String, String> properties = asText(TestTaskSettings.systemProperties(test));
        // Each worker has a temporary folder of its own, and may write nowhere else.
        properties.remove("java.io.tmpdir");
        return properties;
    }

    private static Map<String, String> addedEnvironment(Test test) {
        Map<String, String> added = asText(test.getEnvironment());
        // Read the variables through ProcessBuilder, as System.getenv() makes each an input of the configuration cache.
        new ProcessBuilder().environment().forEach(added::remove);
        return added;
    }

    private static Map<String, String> libraries(Project project, SourceSet tests) {
        Configuration runtime = project.getConfigurations().getByName(tests.getRuntimeClasspathConfigurationName());
        Map<String, String> versions = new TreeMap<>();
        for (ResolvedComponentResult component :
                runtime.getIncoming().getResolutionResult().getAllComponents()) {
            ModuleVersionIdentifier id = component.getModuleVersion();
            if (id != null) {
                versions.put(id.getGroup() + ":" + id.getName(), id.getVersion());
            }
        }
        return versions;
    }

    private static Configuration runnerParts(Project project, Map<String, String> libraries) {
        Dependency[] parts = Framework.missingRunnerParts(libraries).stream()
                .map(coordinates -> project.getDependencies().create(coordinates))
                .toArray(Dependency[]::new);
        return project.getConfigurations().detachedConfiguration(parts).setTransitive(false);
    }

    private static Map<String, String> asText(Map<String, ?> values) {
        Map<String, String> texts = new TreeMap<>();
        values.forEach((name, value) -> texts.put(name, Objects.toString(value, "")));
        return texts;
    }

    private static <T> void replace(List<T> list, List<T> content) {
        list.clear();
        list.addAll(content);
    }

    @SuppressWarnings("unchecked")
    private static void turnOff(Object flag) {
        ((Property<Boolean>) flag).set(false);
    }

    private static Set<Framework> runnable(Test test, Map<String, String> libraries) {
        if (test.getOptions() instanceof TestNGOptions) {
            return Set.of(Framework.TESTNG);
        }
        return test.getOptions() instanceof JUnitPlatformOptions
                ? Framework.onThePlatform(libraries.keySet())
                : Set.of(Framework.JUNIT4);
    }

    private static SourceSetContainer sourceSets(Project project) {
        return project.getExtensions().getByType(SourceSetContainer.class);
    }

    SourceSet tests() {
        return sourceSets(project).getByName(suite);
    }

    private JavaCompile compileTestJava() {
        return project.getTasks()
                .named(tests().getCompileJavaTaskName(), JavaCompile.class)
                .get();
    }

    private Test test() {
        return project.getTasks().named(suite, Test.class).get();
    }
}
