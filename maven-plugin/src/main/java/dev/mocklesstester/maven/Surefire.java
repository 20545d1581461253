package dev.mocklesstester.maven;

import dev.mocklesstester.core.io.ClassFiles;
import dev.mocklesstester.core.io.Digest;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.WorkFolder;
import dev.mocklesstester.core.verify.TestNgSuites;
import dev.mocklesstester.core.verify.TestRunner;
import dev.mocklesstester.core.watch.TestWatch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.maven.plugin.AbstractMojoExecutionException;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** Runs the module's own executions of {@code surefire:test}, with their reports sent to our folders. */
final class Surefire implements TestRunner {
    private static final String DEFAULT_EXCLUDE = "**/*$*";
    private static final List<String> SELECTING =
            List.of("includes", "excludes", "groups", "excludedGroups", "test", "excludedEnvironmentVariables");
    private static final List<String> FILES_OF_SETTINGS =
            List.of("includesFile", "excludesFile", "systemPropertiesFile");

    /** Verification is too short to repay the optimising compiler. The build's own arguments may override this. */
    private static final String QUICK_START = "-XX:TieredStopAtLevel=1";

    private final ModuleBuild build;
    private final Job job;
    private final WorkFolder work;

    Surefire(ModuleBuild build, Job job) {
        this.job = job;
        this.build = build;
        this.work = job.work();
    }

    static List<String> jvmArguments(ModuleBuild build, MojoSettings execution) {
        return ArgLine.split(
                execution.text("argLine").orElse(""), build.project().getProperties());
    }

    @Override
    public boolean isSwitchedOff() {
        return build.runningSurefires().isEmpty();
    }

    @Override
    public Optional<String> testsNotCounted(Set<String> testClassesNotRun) {
        return Failsafe.note(build.project(), testClassesNotRun);
    }

    @Override
    public Optional<TestNgSuites> suites() {
        return suitesOf(build.surefire());
    }

    @Override
    public String selectionSettings() {
        Digest digest = new Digest();
        List<MojoSettings> executions = build.runningSurefires();
        for (MojoSettings execution : executions) {
            SELECTING.forEach(name -> digest.add(execution.list(name).toString()));
            for (String name : FILES_OF_SETTINGS) {
                execution
                        .text(name)
                        .map(this::path)
                        .filter(Files::isRegularFile)
                        .ifPresent(file -> digest.add(Digest.of(Disk.read(file))));
            }
            suitesOf(execution).ifPresent(suites -> digest.add(suites.fingerprint()));
            // The project model holds the JVM settings of the first execution only, so add those of the others.
            if (execution != executions.get(0)) {
                digest.add(execution.tree().toString());
            }
        }
        return digest.hex();
    }

    @Override
    public Optional<String> runExisting(Path reports) {
        return runExistingBut(Set.of(), reports);
    }

    @Override
    public Optional<String> runAgain(Set<String> existing, Path reports) {
        Set<String> others = new TreeSet<>();
        ClassFiles.in(job.project().testClassDirs).keySet().forEach(name -> others.add(ClassFiles.topLevel(name)));
        others.removeAll(existing);
        return runExistingBut(others, reports);
    }

    private Optional<String> runExistingBut(Set<String> others, Path reports) {
        return runEach(build.runningSurefires(), reports, (execution, folder) -> {
            List<String> args = new ArrayList<>(List.of(job.baselineAgentArgument()));
            args.addAll(jvmArguments(build, execution));
            MojoSettings settings = settings(execution, folder, args).set("failIfNoSpecifiedTests", false);
            if (!others.isEmpty()) {
                exclude(settings, others);
            }
            return run(settings, build.project().getBuild().getTestOutputDirectory());
        });
    }

    @Override
    public Optional<String> runTogether(Set<String> generated, Set<String> existing, Path reports) {
        return runEach(
                verifying(), reports, (execution, folder) -> runTogether(execution, generated, existing, folder));
    }

    private Optional<String> runTogether(
            MojoSettings execution, Set<String> generated, Set<String> existing, Path reports) {
        Set<String> others = new TreeSet<>();
        ClassFiles.in(List.of(work.verifyClasses())).keySet().forEach(name -> others.add(ClassFiles.topLevel(name)));
        others.removeAll(generated);
        others.removeAll(existing);
        for (String order : orders(generated, existing)) {
            List<String> arguments = new ArrayList<>(List.of(QUICK_START));
            arguments.addAll(jvmArguments(build, execution));
            MojoSettings settings = settings(execution, reports.resolve(order), arguments);
            exclude(settings, others)
                    .remove("test", "dependenciesToScan")
                    .set("runOrder", order)
                    .set("testClassesDirectory", work.verifyClasses());
            runInTurn(settings);
            narrowSuites(settings, generated, existing, order);
            Optional<String> breakdown = run(settings, work.verifyClasses().toString());
            if (breakdown.isPresent()) {
                return breakdown;
            }
        }
        return Optional.empty();
    }

    /** Narrows a run by excludes, since -Dtest or includes would override the patterns that are to be checked. */
    private static MojoSettings exclude(MojoSettings settings, Set<String> topLevelClasses) {
        List<String> excludes = settings.list("excludes");
        if (excludes.isEmpty()) {
            excludes.add(DEFAULT_EXCLUDE);
        }
        excludes.add(patternFor(topLevelClasses));
        return settings.setList("excludes", excludes);
    }

    /** Returns the executions that would run a new test. If all are switched off, it returns the first one. */
    private List<MojoSettings> verifying() {
        List<MojoSettings> executions = build.runningSurefires();
        Optional<String> classes = build.surefire().text("testClassesDirectory");
        executions.removeIf(execution -> !execution.text("testClassesDirectory").equals(classes));
        return executions.isEmpty() ? List.of(build.surefire()) : executions;
    }

    private static Optional<String> runEach(
            List<MojoSettings> executions, Path reports, BiFunction<MojoSettings, Path, Optional<String>> run) {
        for (int i = 0; i < executions.size(); i++) {
            Optional<String> breakdown =
                    run.apply(executions.get(i), i == 0 ? reports : reports.resolve("execution-" + i));
            if (breakdown.isPresent()) {
                return breakdown;
            }
        }
        return Optional.empty();
    }

    /** Narrows and orders the TestNG suite files, since with them Surefire ignores excludes and the run order. */
    private void narrowSuites(MojoSettings settings, Set<String> generated, Set<String> existing, String order) {
        suitesOf(settings).ifPresent(suites -> {
            List<String> classes = new ArrayList<>(generated);
            classes.addAll(existing);
            classes.sort(order.equals("alphabetical") ? Comparator.naturalOrder() : Comparator.reverseOrder());
            List<Path> copies =
                    suites.narrowTo(classes, generated, work.verify().resolve("suites"));
            settings.setList(
                    "suiteXmlFiles", copies.stream().map(Path::toString).collect(Collectors.toList()));
        });
    }

    private Optional<TestNgSuites> suitesOf(MojoSettings execution) {
        List<Path> files =
                execution.list("suiteXmlFiles").stream().map(this::path).collect(Collectors.toList());
        // Surefire ignores the suite files if -Dtest is given.
        boolean counts = !files.isEmpty() && execution.text("test").isEmpty();
        return counts ? Optional.of(new TestNgSuites(files)) : Optional.empty();
    }

    private Path path(String name) {
        return build.project().getBasedir().toPath().resolve(name);
    }

    /** Runs all tests one after another in one JVM. In parallel, a test could miss the one that it disturbs. */
    private static void runInTurn(MojoSettings settings) {
        settings.set("forkCount", 1).remove("parallel");
        if (settings.text("forkMode").orElse("").equalsIgnoreCase("perthread")) {
            settings.set("forkMode", "once");
        }
        // A system property overrides junit-platform.properties, but not Surefire's own configurationParameters.
        String argLine = settings.text("argLine").orElse("");
        settings.set("argLine", argLine + " -D" + JUPITER_IN_PARALLEL + "=false");
        switchOffJupiterInParallel(settings.tree());
    }

    private static void switchOffJupiterInParallel(Xpp3Dom setting) {
        if (setting.getName().equals(JUPITER_IN_PARALLEL)) {
            setting.setValue("false");
        } else if (setting.getValue() != null) {
            String enabled = "(" + Pattern.quote(JUPITER_IN_PARALLEL) + "\\s*[=:]\\s*)true";
            setting.setValue(setting.getValue().replaceAll(enabled, "$1false"));
        }
        List.of(setting.getChildren()).forEach(Surefire::switchOffJupiterInParallel);
    }

    /** Returns values of {@code runOrder} that put each class after every other. Surefire takes no explicit order. */
    static List<String> orders(Set<String> generated, Set<String> existing) {
        if (generated.size() + existing.size() < 2) {
            return List.of("alphabetical");
        }
        return List.of("alphabetical", "reversealphabetical");
    }

    /** Joins the classes into one pattern, since Surefire tries each pattern on every class. A dot matches / and \. */
    static String patternFor(Set<String> topLevelClasses) {
        String names = String.join("|", topLevelClasses).replace("$", "\\$");
        return "%regex[(" + names + ")(\\$.*)?\\.class]";
    }

    private MojoSettings settings(MojoSettings execution, Path reports, List<String> jvmArguments) {
        MojoSettings settings = execution
                .copy()
                .remove("skip", "skipTests", "skipExec", "failIfNoTests", "testFailureIgnore")
                .remove("disableXmlReport", "statelessTestsetReporter", "reportNameSuffix", "debugForkedProcess")
                .set("skipAfterFailureCount", 0)
                .set("reportsDirectory", reports)
                .set("redirectTestOutputToFile", true)
                .set("printSummary", false);
        List<String> arguments = new ArrayList<>(jvmArguments);
        arguments.add(TestWatch.agentArgument(work));
        settings.set("argLine", ArgLine.join(arguments));
        // User code never runs in the build's JVM, and an agent needs a JVM of its own.
        if (settings.text("forkCount").orElse("").equals("0")
                || settings.text("forkMode").orElse("").equals("never")) {
            settings.set("forkCount", 1).set("forkMode", "once");
        }
        return settings;
    }

    private Optional<String> run(MojoSettings settings, String testClasses) {
        try {
            build.execute(
                    settings, clone -> clone.getBuild().setTestOutputDirectory(testClasses), QuietSurefire::execute);
            return Optional.empty();
        } catch (AbstractMojoExecutionException e) {
            // Remove the fork's command line from the message, since it has the real values of all properties.
            return breakdownIn(e)
                    .map(text -> text.replaceAll("(?m)^Command was.*", ""))
                    .map(job.project().outside().secrets()::hideIn);
        }
    }

    /** Returns the message if the fork died. Surefire also throws when tests fail, but that exception has no cause. */
    private static Optional<String> breakdownIn(AbstractMojoExecutionException e) {
        String message = String.valueOf(e.getMessage());
        if (e.getCause() == null && message.contains("for the individual test results")) {
            return Optional.empty();
        }
        return Optional.of(
                e.getCause() == null ? message : String.valueOf(e.getCause().getMessage()));
    }
}
