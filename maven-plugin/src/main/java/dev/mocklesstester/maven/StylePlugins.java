package dev.mocklesstester.maven;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.Wording;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.verify.StyleCheck;
import dev.mocklesstester.maven.StyleTool.Use;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.maven.plugin.AbstractMojoExecutionException;
import org.apache.maven.project.MavenProject;

/** Runs the module's formatters and its checks of headers and style on the offered files, and on no others. */
final class StylePlugins {
    private final ModuleBuild build;
    private final Job job;
    private final List<Use> uses;

    StylePlugins(ModuleBuild build, Job job) {
        this.build = build;
        this.job = job;
        this.uses = StyleTool.usesIn(build.project());
    }

    /** Runs the formatters. A failure is only a warning, since the build's format check then rejects the files. */
    void formatStagedFiles() {
        Path offered = job.work().verifySources();
        for (Use use : uses) {
            use.tool
                    .formatGoal
                    .flatMap(goal -> runOnCopy(use, List.of(goal + use.execution), offered))
                    .ifPresent(complaint -> job.console()
                            .warn(use.plugin.getArtifactId() + " could not format the new files: "
                                    + Wording.excerpt(complaint)));
        }
    }

    List<StyleCheck> checks() {
        List<StyleCheck> checks = new ArrayList<>();
        uses.forEach(use -> use.tool.checkGoal.ifPresent(goal -> checks.add(new Check(use, goal))));
        return checks;
    }

    private Optional<String> runOnCopy(Use use, List<String> goals, Path root) {
        ModuleCopy copy = new ModuleCopy(job, root);
        return run(use, goals, copy::adjust, settings -> {
            // Skip an analysis that the build keeps to the main code, as most do. It would take long and find nothing.
            boolean skipsTests = settings.tree().getChild("includeTests") != null && !settings.flag("includeTests");
            if (skipsTests || (use.tool == StyleTool.SPOTLESS && !copy.suitsSpotless(settings))) {
                return false;
            }
            copy.confine(use.tool, settings);
            // Allow no violation, as the POM's limit is for the project's own files, and print each with its line.
            settings.set("maxAllowedViolations", 0)
                    .set("numUnapprovedLicenses", 0)
                    .set("logViolationsToConsole", true)
                    .set("printFailingErrors", true)
                    .set("consoleOutput", use.tool == StyleTool.RAT)
                    .set("verbose", false)
                    .set("quiet", false)
                    .set("failsOnError", false)
                    .set("skipExec", false)
                    .set("filterModified", false)
                    .set("includeStale", true);
            return true;
        });
    }

    /** Runs the goals in turn, unless {@code prepare} returns false, and returns the first failure's message. */
    private Optional<String> run(
            Use use, List<String> goals, Consumer<MavenProject> adjust, Predicate<MojoSettings> prepare) {
        for (String goal : goals) {
            RecordingLog log = new RecordingLog();
            try {
                // Unset addLicenseHeaders, with which RAT's check would write to the sources.
                MojoSettings settings = build.goal(use.plugin, goal).remove("addLicenseHeaders");
                if (!prepare.test(settings)) {
                    return Optional.empty();
                }
                build.execute(settings.logTo(log.asLog()), adjust);
            } catch (AbstractMojoExecutionException | MocklessException e) {
                return Optional.of(log.text() + e.getMessage());
            }
        }
        return Optional.empty();
    }

    private final class Check implements StyleCheck {
        private final Use use;
        private final String goal;
        private final List<String> goals = new ArrayList<>();
        private Boolean failsAlready;

        Check(Use use, String goal) {
            this.use = use;
            this.goal = goal;
            use.tool.analysisGoal.ifPresent(goals::add);
            goals.add(goal + use.execution);
        }

        @Override
        public String name() {
            return use.plugin.getArtifactId() + ":" + goal;
        }

        @Override
        public Optional<String> complaint() {
            Path offered = job.work().verifySources();
            if (!use.tool.needsCopyOutsideBuildFolder()) {
                return runOnCopy(use, goals, offered);
            }
            Path temporary = temporaryFolder();
            try {
                // Give the copy the folder names of the build and the module, since a rule's pattern may name them.
                Path root = temporary.resolve(job.buildRoot().getFileName() + "/" + moduleFolder());
                Disk.filesBelow(offered).forEach(file -> Disk.copy(offered.resolve(file), root.resolve(file)));
                return runOnCopy(use, goals, root.normalize());
            } finally {
                Disk.delete(temporary);
            }
        }

        @Override
        public boolean failsAlready() {
            if (failsAlready == null) {
                failsAlready = run(use, goals, clone -> {}, settings -> true).isPresent();
            }
            return failsAlready;
        }

        private Path moduleFolder() {
            Path baseDir = job.project().baseDir;
            return baseDir.startsWith(job.buildRoot()) ? job.buildRoot().relativize(baseDir) : baseDir.getFileName();
        }

        private Path temporaryFolder() {
            try {
                return Files.createTempDirectory("mocklesstester");
            } catch (IOException e) {
                throw MocklessException.io("create a temporary folder", e);
            }
        }
    }
}
