package dev.mocklesstester.maven;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.project.MavenProject;

/**
 * A plugin that formats or checks sources or classes. Only those are listed whose every way of finding files is known, so
 * that {@link ModuleCopy} can keep a formatter away from the project's own.
 */
enum StyleTool {
    SPOTLESS("com.diffplug.spotless:spotless-maven-plugin", "apply", "check"),
    SPRING_JAVAFORMAT("io.spring.javaformat:spring-javaformat-maven-plugin", "apply", "validate"),
    FMT("com.spotify.fmt:fmt-maven-plugin", "format", "check"),
    COVEO_FMT("com.coveo:fmt-maven-plugin", "format", "check"),
    FORMATTER("net.revelc.code.formatter:formatter-maven-plugin", "format", "validate"),
    IMPSORT("net.revelc.code:impsort-maven-plugin", "sort", "check"),
    GOOGLE_FORMATTER("com.theoryinpractise:googleformatter-maven-plugin", "format", null),
    GIT_CODE_FORMAT("com.cosium.code:git-code-format-maven-plugin", "format-code", "validate-code-format"),
    LICENSE("com.mycila:license-maven-plugin", "format", "check"),
    MOJOHAUS_LICENSE("org.codehaus.mojo:license-maven-plugin", null, "check-file-header"),
    RAT("org.apache.rat:apache-rat-plugin", null, "check"),
    CHECKSTYLE("org.apache.maven.plugins:maven-checkstyle-plugin", null, "check"),
    PMD("org.apache.maven.plugins:maven-pmd-plugin", null, "check", "pmd"),
    CPD("org.apache.maven.plugins:maven-pmd-plugin", null, "cpd-check", "cpd"),
    SPOTBUGS("com.github.spotbugs:spotbugs-maven-plugin", null, "check", "spotbugs"),
    FORBIDDEN_APIS("de.thetaphi:forbiddenapis", null, "testCheck"),
    MODERNIZER("org.gaul:modernizer-maven-plugin", null, "modernizer");

    /** These tools count only if an execution names their goal, since their plugins are mostly used for other goals. */
    private static final Set<StyleTool> ONLY_IF_NAMED = Set.of(CPD, MOJOHAUS_LICENSE);

    final String key;
    final Optional<String> formatGoal;
    final Optional<String> checkGoal;

    /** The goal whose report the check reads, and which Maven would run before it. */
    final Optional<String> analysisGoal;

    StyleTool(String key, String formatGoal, String checkGoal) {
        this(key, formatGoal, checkGoal, null);
    }

    StyleTool(String key, String formatGoal, String checkGoal, String analysisGoal) {
        this.key = key;
        this.formatGoal = Optional.ofNullable(formatGoal);
        this.checkGoal = Optional.ofNullable(checkGoal);
        this.analysisGoal = Optional.ofNullable(analysisGoal);
    }

    /** Returns each way in which the project uses a tool, in the order of the POM. */
    static List<Use> usesIn(MavenProject project) {
        List<Plugin> plugins = new ArrayList<>(project.getBuildPlugins());
        if (project.getPluginManagement() != null) {
            project.getPluginManagement().getPlugins().stream()
                    .filter(managed -> project.getPlugin(managed.getKey()) == null)
                    .forEach(plugins::add);
        }
        List<Use> uses = new ArrayList<>();
        for (Plugin plugin : plugins) {
            for (StyleTool tool : values()) {
                if (tool.key.equals(plugin.getKey())) {
                    tool.executionsIn(project, plugin).forEach(id -> uses.add(new Use(tool, plugin, id)));
                }
            }
        }
        return uses;
    }

    /** Returns true for the tools that exclude files by absolute path, which often covers the build folder. */
    boolean needsCopyOutsideBuildFolder() {
        return this == CHECKSTYLE || this == PMD || this == CPD;
    }

    /** Returns true for the tools that scan the module's whole folder instead of its source roots. */
    boolean scansModuleFolder() {
        return this == RAT || this == LICENSE;
    }

    /** Returns a goal suffix for each execution of this tool: {@code @id}, or "" to run without an execution. */
    private List<String> executionsIn(MavenProject project, Plugin plugin) {
        boolean isDeclared = project.getPlugin(key) != null;
        List<String> bound = new ArrayList<>();
        boolean isSwitchedOff = false;
        for (PluginExecution execution : isDeclared ? plugin.getExecutions() : List.<PluginExecution>of()) {
            if (execution.getGoals().stream().anyMatch(this::hasGoal)) {
                if ("none".equals(execution.getPhase())) {
                    isSwitchedOff = true;
                } else {
                    bound.add("@" + execution.getId());
                }
            }
        }
        if (isNamedByDefaultGoal(project, plugin)) {
            bound.add("");
        }
        if (!bound.isEmpty() || isSwitchedOff || ONLY_IF_NAMED.contains(this)) {
            return bound;
        }
        // Try a check that is merely configured, but not a formatter: parent POMs configure some that go unused.
        boolean isConfigured = formatGoal.isEmpty() && plugin.getConfiguration() != null;
        return isDeclared || isConfigured ? List.of("") : List.of();
    }

    private boolean isNamedByDefaultGoal(MavenProject project, Plugin plugin) {
        String prefix = plugin.getArtifactId().replaceAll("^maven-|(-maven)?-plugin$", "");
        for (String task : String.valueOf(project.getDefaultGoal()).split("\\s+")) {
            List<String> parts = List.of(task.split(":"));
            if ((parts.contains(prefix) || parts.contains(plugin.getArtifactId()))
                    && hasGoal(parts.get(parts.size() - 1))) {
                return true;
            }
        }
        return false;
    }

    private boolean hasGoal(String goal) {
        return formatGoal.equals(Optional.of(goal)) || checkGoal.equals(Optional.of(goal));
    }

    static final class Use {
        final StyleTool tool;
        final Plugin plugin;
        final String execution;

        private Use(StyleTool tool, Plugin plugin, String execution) {
            this.tool = tool;
            this.plugin = plugin;
            this.execution = execution;
        }
    }
}
