package dev.mocklesstester.gradle;

import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.project.OutsideValues;
import dev.mocklesstester.core.verify.TestNgSuites;
import dev.mocklesstester.core.verify.TestRunner;
import dev.mocklesstester.core.watch.TestWatch;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import javax.inject.Inject;
import org.gradle.api.configuration.BuildFeatures;
import org.gradle.api.file.FileTree;
import org.gradle.api.logging.LogLevel;
import org.gradle.api.provider.MapProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.provider.SetProperty;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.testing.Test;
import org.gradle.api.tasks.testing.junit.JUnitOptions;
import org.gradle.api.tasks.testing.junitplatform.JUnitPlatformOptions;
import org.gradle.api.tasks.testing.testng.TestNGOptions;
import org.gradle.work.DisableCachingByDefault;

/** A copy of the project's {@code Test} task that serves as a {@link TestRunner}, and may run many times. */
@DisableCachingByDefault(because = "its results belong to one run")
public abstract class RunnerTask extends Test implements Step {
    /** The top-level classes to run, in their order, or null to run all. */
    private transient List<String> order;

    private transient Set<String> staged;
    private transient TestTaskSetUp setUp;
    private transient TestNgSuites suites;

    abstract void step(Job job, TestRunner runner);

    /** The variables to add when the task runs. Setting them earlier would cache the whole environment, keys too. */
    @Internal
    public abstract MapProperty<String, String> getAddedEnvironment();

    @Internal
    public abstract SetProperty<String> getRemovedVariables();

    /** Whether the build would not run the task that this one copies. */
    @Internal
    public abstract Property<Boolean> getSwitchedOff();

    /** The text of a TestNG suite that the build script makes. Gradle does not copy it with the other options. */
    @Internal
    public abstract Property<String> getInlineSuite();

    @Inject
    protected abstract BuildFeatures getBuildFeatures();

    void surroundWith(TestTaskSetUp actions) {
        setUp = actions;
    }

    @Override
    @TaskAction
    public void executeTests() {
        Map<String, Object> variables = new HashMap<>(getEnvironment());
        variables.keySet().removeAll(getRemovedVariables().get());
        variables.putAll(getAddedEnvironment().get());
        setEnvironment(variables);
        if (getOptions() instanceof TestNGOptions) {
            Step.reporting(() -> readSuites((TestNGOptions) getOptions()));
        }
        Step.run(this, job -> {
            jvmArgs(TestWatch.agentArgument(job.work()));
            step(job, new Runner());
        });
    }

    /** Returns the classes to run. They are no input, or Gradle would silently skip the task if no pattern matches. */
    @Override
    @Internal
    public FileTree getCandidateClassFiles() {
        FileTree included = super.getCandidateClassFiles();
        return order == null ? included : inOrder(included, order);
    }

    /** Orders the classes by adding up one file tree for each, since Gradle runs the parts of such a sum in turn. */
    private FileTree inOrder(FileTree included, List<String> classes) {
        if (classes.isEmpty()) {
            return included.matching(patterns -> patterns.exclude("**"));
        }
        if (classes.size() > 1) {
            int middle = classes.size() / 2;
            return inOrder(included, classes.subList(0, middle))
                    .plus(inOrder(included, classes.subList(middle, classes.size())));
        }
        String path = classes.get(0).replace('.', '/');
        boolean isStaged = staged.contains(classes.get(0));
        Path stagedClasses = Step.workFolder(this).verifyClasses();
        // Take a staged class only from our folder, since the build's test classes may hold an earlier version.
        return included.matching(patterns -> patterns.include(path + ".class", path + "$*.class")
                .exclude(file -> !file.isDirectory() && file.getFile().toPath().startsWith(stagedClasses) != isStaged));
    }

    private Optional<String> runInto(Path reports) {
        Path xml =
                getReports().getJunitXml().getOutputLocation().get().getAsFile().toPath();
        Disk.emptyFolder(xml);
        // Forget earlier results, or Gradle would run the classes that failed first and upset our order.
        Disk.emptyFolder(getBinaryResultsDirectory().get().getAsFile().toPath());
        for (LogLevel level : LogLevel.values()) {
            getTestLogging().get(level).setEvents(Set.of());
        }
        ResultRecorder recorder = new ResultRecorder();
        addTestListener(recorder);
        try {
            if (setUp == null || getSwitchedOff().get()) {
                super.executeTests();
            } else {
                setUp.around(this, super::executeTests);
            }
            return Optional.empty();
        } catch (RuntimeException e) {
            String message = e.getMessage()
                    + (e.getCause() == null ? "" : " " + e.getCause().getMessage());
            OutsideValues outside =
                    OutsideValues.inherited().add(getSystemProperties()).add(getEnvironment());
            return Optional.of(outside.secrets().hideIn(message));
        } finally {
            removeTestListener(recorder);
            recorder.write(reports);
            // Delete Gradle's own result files, since their messages and output may hold a secret.
            Disk.emptyFolder(xml);
            Disk.emptyFolder(getBinaryResultsDirectory().get().getAsFile().toPath());
        }
    }

    private void readSuites(TestNGOptions options) {
        List<File> files = new ArrayList<>(options.getSuiteXmlFiles());
        if (getInlineSuite().isPresent()) {
            File file = new File(getTemporaryDir(), "build-suite.xml");
            Disk.writeText(file.toPath(), getInlineSuite().get());
            files.add(file);
            options.setSuiteXmlFiles(files);
        }
        if (!files.isEmpty()) {
            suites = new TestNgSuites(files.stream().map(File::toPath).collect(Collectors.toList()));
        }
    }

    private final class Runner implements TestRunner {
        @Override
        public boolean isSwitchedOff() {
            return getSwitchedOff().get();
        }

        @Override
        public Optional<TestNgSuites> suites() {
            return Optional.ofNullable(suites);
        }

        @Override
        public String selectionSettings() {
            List<Object> settings = new ArrayList<>(List.of(
                    getIncludes(),
                    getExcludes(),
                    getFilter().getIncludePatterns(),
                    getFilter().getExcludePatterns()));
            if (getOptions() instanceof JUnitPlatformOptions) {
                JUnitPlatformOptions options = (JUnitPlatformOptions) getOptions();
                settings.add(List.of(options.getIncludeTags(), options.getExcludeTags()));
                settings.add(List.of(options.getIncludeEngines(), options.getExcludeEngines()));
            } else if (getOptions() instanceof JUnitOptions) {
                JUnitOptions options = (JUnitOptions) getOptions();
                settings.add(List.of(options.getIncludeCategories(), options.getExcludeCategories()));
            } else if (getOptions() instanceof TestNGOptions) {
                TestNGOptions options = (TestNGOptions) getOptions();
                settings.add(List.of(options.getIncludeGroups(), options.getExcludeGroups()));
            }
            suites().ifPresent(files -> settings.add(files.fingerprint()));
            return settings.toString();
        }

        @Override
        public Optional<String> runAgain(Set<String> existing, Path reports) {
            staged = Set.of();
            order = new ArrayList<>(existing);
            return runInto(reports);
        }

        @Override
        public Optional<String> runExisting(Path reports) {
            order = null;
            return runInto(reports);
        }

        @Override
        public Optional<String> runTogether(Set<String> generated, Set<String> existing, Path reports) {
            // Run tests one after another. In parallel, a test could miss the one that it disturbs.
            systemProperty(JUPITER_IN_PARALLEL, false);
            if (getOptions() instanceof TestNGOptions) {
                ((TestNGOptions) getOptions()).setParallel(null);
            }
            staged = generated;
            order = new ArrayList<>(generated);
            order.addAll(existing);
            Optional<String> breakdown = runInOrder(reports.resolve("forwards"));
            if (breakdown.isPresent() || order.size() < 2) {
                return breakdown;
            }
            Collections.reverse(order);
            return runInOrder(reports.resolve("backwards"));
        }

        private Optional<String> runInOrder(Path reports) {
            if (suites != null) {
                // Narrow the TestNG suite files, since Gradle runs what they name, whichever classes it is given.
                Path folder = Step.workFolder(RunnerTask.this).verify().resolve("suites");
                List<Path> copies = suites.narrowTo(order, staged, folder);
                TestNGOptions options = (TestNGOptions) getOptions();
                options.setSuiteXmlFiles(copies.stream().map(Path::toFile).collect(Collectors.toList()));
            }
            return runInto(reports);
        }
    }
}
