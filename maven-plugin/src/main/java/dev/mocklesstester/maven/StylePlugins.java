package dev.mocklesstester.maven;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.Wording;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.run.Job;
import dev.mocklesstester.core.verify.StyleChecks;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.plugin.AbstractMojoExecutionException;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** The module's formatter, and its checks of headers and style. */
final class StylePlugins implements StyleChecks {
    private static final String SPOTLESS = "spotless-maven-plugin";

    /** The goal of each that only reads the sources. */
    private static final Map<String, String> CHECKS = Map.of(
            SPOTLESS,
            "check",
            "apache-rat-plugin",
            "check",
            "fmt-maven-plugin",
            "check",
            "formatter-maven-plugin",
            "validate",
            "license-maven-plugin",
            "check",
            "maven-checkstyle-plugin",
            "check",
            "spring-javaformat-maven-plugin",
            "validate");

    private final ModuleBuild build;
    private final Job job;

    StylePlugins(ModuleBuild build, Job job) {
        this.build = build;
        this.job = job;
    }

    /** Has Spotless work on the staged files, and on no other. */
    void formatStagedFiles() {
        Path sources = job.work().verifySources();
        Plugin spotless = build.project().getPlugin("com.diffplug.spotless:" + SPOTLESS);
        if (spotless == null || Disk.filesBelow(sources).isEmpty() || !sources.startsWith(job.project().baseDir)) {
            return;
        }
        String execution = spotless.getExecutions().stream()
                .map(it -> "@" + it.getId())
                .findFirst()
                .orElse("");
        try {
            MojoSettings settings = build.goal(spotless, "apply" + execution);
            if (confine(settings.tree(), job.project().baseDir.relativize(sources))) {
                build.execute(settings, clone -> {});
            }
        } catch (AbstractMojoExecutionException | MocklessException e) {
            job.console()
                    .warn("Spotless could not format the new files: "
                            + Wording.excerpt(String.valueOf(e.getMessage())));
        }
    }

    @Override
    public Map<String, String> failures(boolean withNewFiles) {
        Map<String, String> failures = new TreeMap<>();
        for (Plugin plugin : build.project().getBuildPlugins()) {
            String goal = CHECKS.get(plugin.getArtifactId());
            for (PluginExecution execution : plugin.getExecutions()) {
                if (goal != null && execution.getGoals().contains(goal) && !"none".equals(execution.getPhase())) {
                    String task = goal + "@" + execution.getId();
                    try {
                        build.execute(build.goal(plugin, task), clone -> {});
                    } catch (AbstractMojoExecutionException | MocklessException e) {
                        failures.put(plugin.getArtifactId() + ":" + task, String.valueOf(e.getMessage()));
                    }
                }
            }
        }
        return failures;
    }

    /**
     * Keeps the Java format alone, and points it at one folder. Every other format, and the index of files that are up
     * to date, is a parameter with children.
     *
     * @return false if there is no Java format
     */
    static boolean confine(Xpp3Dom spotless, Path folder) {
        Xpp3Dom java = spotless.getChild("java");
        if (java == null) {
            return false;
        }
        for (int i = spotless.getChildCount() - 1; i >= 0; i--) {
            Xpp3Dom parameter = spotless.getChild(i);
            boolean isShared = List.of("java", "licenseHeader").contains(parameter.getName());
            boolean isPlain = parameter.getValue() != null || parameter.getAttribute("default-value") != null;
            if ((!isShared && !isPlain)
                    || List.of("ratchetFrom", "filePatterns").contains(parameter.getName())) {
                spotless.removeChild(i);
            }
        }
        for (int i = java.getChildCount() - 1; i >= 0; i--) {
            if (List.of("includes", "excludes", "ratchetFrom")
                    .contains(java.getChild(i).getName())) {
                java.removeChild(i);
            }
        }
        String pattern = folder.toString().replace(File.separatorChar, '/') + "/**/*.java";
        java.addChild(element("includes", "include", pattern));
        spotless.addChild(element("upToDateChecking", "enabled", "false"));
        return true;
    }

    private static Xpp3Dom element(String name, String childName, String value) {
        Xpp3Dom child = new Xpp3Dom(childName);
        child.setValue(value);
        Xpp3Dom element = new Xpp3Dom(name);
        element.addChild(child);
        return element;
    }
}
