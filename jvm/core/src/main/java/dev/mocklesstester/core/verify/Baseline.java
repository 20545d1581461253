package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.Wording;
import dev.mocklesstester.core.engine.Tools;
import dev.mocklesstester.core.io.ClassFiles;
import dev.mocklesstester.core.io.Digest;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.options.Option;
import dev.mocklesstester.core.project.ProjectModel;
import dev.mocklesstester.core.run.Job;
import dev.mocklesstester.core.run.WorkFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** What the existing tests cover, and which of them fail without any help from ours. */
public final class Baseline {
    private static final String RESULTS = "results.json";
    private static final String EXEC = "jacoco.exec";

    private Path exec;
    private SortedSet<String> failing = new TreeSet<>();
    private SortedMap<String, Double> secondsByClass = new TreeMap<>();

    /** Leaves the baseline in the work folder. The tests run only if something that they depend on has changed. */
    public static void measure(Job job, TestRunner runner) {
        Disk.emptyFolder(job.work().baseline());
        Baseline baseline = new Baseline();
        Optional<Path> given = job.path(Option.BASELINE_EXEC);
        if (given.isPresent()) {
            baseline.exec = given.get();
        } else if (!job.options().get(Option.IGNORE_EXISTING_TESTS)
                && !ClassFiles.in(job.project().testClassDirs).isEmpty()) {
            baseline = cachedOrRun(job, runner);
        }
        if (!baseline.failing.isEmpty()) {
            job.console()
                    .warn("Before any test was generated, " + Wording.count(baseline.failing.size(), "existing test")
                            + " failed: " + Wording.some(baseline.failing)
                            + ". The run goes on, and will not mend that.");
        }
        Json.write(job.work().baseline().resolve(RESULTS), baseline);
    }

    /** Empty if the step was skipped, as Gradle does for a project without tests. */
    public static Baseline read(WorkFolder work) {
        Path file = work.baseline().resolve(RESULTS);
        return Files.exists(file) ? Json.read(file, Baseline.class) : new Baseline();
    }

    public Optional<Path> exec() {
        return Optional.ofNullable(exec);
    }

    public SortedSet<String> failing() {
        return failing;
    }

    /** The top-level classes that the build's runner ran. Not known if their coverage was given in a file. */
    public Optional<Set<String>> testClasses(Job job) {
        boolean known = job.options().get(Option.IGNORE_EXISTING_TESTS)
                || job.path(Option.BASELINE_EXEC).isEmpty();
        return known ? Optional.of(secondsByClass.keySet()) : Optional.empty();
    }

    SortedMap<String, Double> secondsByClass() {
        return secondsByClass;
    }

    private static Baseline cachedOrRun(Job job, TestRunner runner) {
        Path module =
                job.stateDir().resolve("baseline").resolve(job.project().name.replaceAll("[^\\w-]", "_"));
        Path entry = module.resolve(key(job.project(), runner));
        Path exec = job.work().baselineExec();
        Baseline baseline;
        if (Files.exists(entry.resolve(RESULTS))) {
            job.console().info("The existing tests and their code are unchanged; reusing their coverage");
            baseline = Json.read(entry.resolve(RESULTS), Baseline.class);
            if (Files.exists(entry.resolve(EXEC))) {
                Disk.copy(entry.resolve(EXEC), exec);
            }
        } else {
            baseline = run(job, runner);
            Disk.delete(module);
            // A test may fail for a passing reason, such as a server that is down, so failures are not remembered.
            if (baseline.failing.isEmpty()) {
                if (Files.exists(exec)) {
                    Disk.copy(exec, entry.resolve(EXEC));
                }
                Json.write(entry.resolve(RESULTS), baseline);
            }
        }
        baseline.exec = Files.exists(exec) ? exec : null;
        return baseline;
    }

    private static Baseline run(Job job, TestRunner runner) {
        job.console().info("Running the existing tests to see what they cover");
        Tools.unpackJacocoAgent(job.work().jacocoAgent());
        Path reports = job.work().baseline().resolve("reports");
        runner.runExisting(reports).ifPresent(breakdown -> {
            throw new MocklessException("The existing tests could not be run, before any test was generated: "
                    + Wording.excerpt(breakdown) + "\nMend that first, or pass {option:ignoreExistingTests=true}.");
        });
        TestResults results = TestResults.read(reports);
        Baseline baseline = new Baseline();
        baseline.failing.addAll(results.failures.keySet());
        baseline.secondsByClass.putAll(results.seconds);
        return baseline;
    }

    private static String key(ProjectModel project, TestRunner runner) {
        String settings = project.javaHome + "\n" + project.testJvm.args + project.testJvm.systemProperties
                + project.testJvm.environment + runner.selectionSettings();
        // CI restores the state folder into checkouts at other paths.
        Digest digest = new Digest().add(settings.replace(project.baseDir.toString(), ""));
        project.testRuntimeClasspath.forEach(digest::addClasspathEntry);
        return digest.hex();
    }
}
