package dev.mocklesstester.maven;

import dev.mocklesstester.core.io.ClassFiles;
import dev.mocklesstester.core.run.Job;
import dev.mocklesstester.core.run.WorkFolder;
import dev.mocklesstester.core.verify.TestRunner;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.maven.plugin.AbstractMojoExecutionException;

/** The module's own {@code surefire:test}, with report folders of ours. */
final class Surefire implements TestRunner {
    private static final String DEFAULT_EXCLUDE = "**/*$*";

    private final ModuleBuild build;
    private final Job job;
    private final WorkFolder work;

    Surefire(ModuleBuild build, Job job) {
        this.job = job;
        this.build = build;
        this.work = job.work();
    }

    static List<String> jvmArguments(ModuleBuild build) {
        return ArgLine.split(
                build.surefire().text("argLine").orElse(""), build.project().getProperties());
    }

    @Override
    public String selectionSettings() {
        MojoSettings settings = build.surefire();
        return Stream.of("includes", "excludes", "includesFile", "excludesFile", "groups", "excludedGroups")
                .map(name -> settings.list(name).toString())
                .collect(Collectors.joining());
    }

    @Override
    public Optional<String> runExisting(Path reports) {
        List<String> args = new ArrayList<>(List.of(job.baselineAgentArgument()));
        args.addAll(jvmArguments(build));
        return run(settings(reports, args), build.project().getBuild().getTestOutputDirectory());
    }

    @Override
    public Optional<String> runTogether(Set<String> generated, Set<String> existing, Path reports) {
        Set<String> others = new TreeSet<>();
        ClassFiles.in(List.of(work.verifyClasses())).keySet().forEach(name -> others.add(ClassFiles.topLevel(name)));
        others.removeAll(generated);
        others.removeAll(existing);
        for (String order : orders(generated, existing)) {
            MojoSettings settings = settings(reports.resolve(order), jvmArguments(build));
            // Narrowing by -Dtest or includes would override the include patterns that are to be checked.
            List<String> excludes = settings.list("excludes");
            if (excludes.isEmpty()) {
                excludes.add(DEFAULT_EXCLUDE);
            }
            excludes.add(patternFor(others));
            settings.setList("excludes", excludes)
                    .set("runOrder", order)
                    .set("testClassesDirectory", work.verifyClasses());
            Optional<String> breakdown = run(settings, work.verifyClasses().toString());
            if (breakdown.isPresent()) {
                return breakdown;
            }
        }
        return Optional.empty();
    }

    /** Surefire takes no explicit order, but these two between them put any class after any other. */
    static List<String> orders(Set<String> generated, Set<String> existing) {
        if (generated.isEmpty()
                || existing.isEmpty()
                || Collections.max(generated).compareTo(Collections.min(existing)) < 0) {
            return List.of("alphabetical");
        }
        return List.of("alphabetical", "reversealphabetical");
    }

    /** One pattern, as Surefire tries each on every class. A dot stands for either separator. */
    static String patternFor(Set<String> topLevelClasses) {
        String names = String.join("|", topLevelClasses).replace("$", "\\$");
        return "%regex[(" + names + ")(\\$.*)?\\.class]";
    }

    private MojoSettings settings(Path reports, List<String> jvmArguments) {
        MojoSettings settings = build.surefire()
                .remove("skip", "skipTests", "skipExec", "test", "failIfNoTests", "testFailureIgnore")
                .remove("disableXmlReport", "statelessTestsetReporter", "reportNameSuffix", "debugForkedProcess")
                .set("skipAfterFailureCount", 0)
                .set("reportsDirectory", reports)
                .set("redirectTestOutputToFile", true)
                .set("printSummary", false)
                .remove("argLine");
        if (!jvmArguments.isEmpty()) {
            settings.set("argLine", ArgLine.join(jvmArguments));
        }
        // User code never runs in the build's JVM, and an agent needs a JVM of its own.
        if (settings.text("forkCount").orElse("").equals("0")
                || settings.text("forkMode").orElse("").equals("never")) {
            settings.set("forkCount", 1).set("forkMode", "once");
        }
        return settings;
    }

    private Optional<String> run(MojoSettings settings, String testClasses) {
        try {
            build.execute(settings, clone -> clone.getBuild().setTestOutputDirectory(testClasses));
            return Optional.empty();
        } catch (AbstractMojoExecutionException e) {
            return breakdownIn(e);
        }
    }

    /** Surefire throws both when tests fail and when its fork dies. Only the second has a cause. */
    private static Optional<String> breakdownIn(AbstractMojoExecutionException e) {
        String message = String.valueOf(e.getMessage());
        if (e.getCause() == null && message.contains("for the individual test results")) {
            return Optional.empty();
        }
        return Optional.of(
                e.getCause() == null ? message : String.valueOf(e.getCause().getMessage()));
    }
}
