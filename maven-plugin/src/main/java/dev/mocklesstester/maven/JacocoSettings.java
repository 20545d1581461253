package dev.mocklesstester.maven;

import dev.mocklesstester.core.project.JacocoPatterns;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** Reads which classes the project's JaCoCo plugin leaves out. It reads only the POM, so JaCoCo is not downloaded. */
final class JacocoSettings {
    private static final String PLUGIN = "org.jacoco:jacoco-maven-plugin";
    private static final List<String> GOALS = List.of("prepare-agent", "report", "check");

    private JacocoSettings() {}

    /** Returns a predicate that says whether the class with a given binary name is left out. */
    static Predicate<String> exclusions(MavenProject project) {
        Plugin plugin = project.getPlugin(PLUGIN);
        if (plugin == null && project.getPluginManagement() != null) {
            plugin = project.getPluginManagement().getPluginsAsMap().get(PLUGIN);
        }
        if (plugin == null) {
            return name -> false;
        }
        Predicate<String> excluded = leftOutBy(plugin.getConfiguration(), true);
        for (PluginExecution execution : plugin.getExecutions()) {
            if (execution.getGoals().stream().anyMatch(GOALS::contains)) {
                boolean hasAgent = execution.getGoals().contains("prepare-agent");
                excluded = excluded.or(leftOutBy(execution.getConfiguration(), hasAgent));
            }
        }
        return excluded;
    }

    private static Predicate<String> leftOutBy(Object configuration, boolean hasAgent) {
        Predicate<String> excluded = matcher(patterns(configuration, "excludes"), hasAgent);
        List<String> includes = patterns(configuration, "includes");
        return includes.isEmpty()
                ? excluded
                : excluded.or(matcher(includes, hasAgent).negate());
    }

    /** Matches class names against patterns, which JaCoCo's agent and its report read in different ways. */
    private static Predicate<String> matcher(List<String> patterns, boolean hasAgent) {
        Predicate<String> ofReport = JacocoPatterns.ofReport(patterns);
        return hasAgent ? ofReport.or(JacocoPatterns.ofAgent(patterns)) : ofReport;
    }

    private static List<String> patterns(Object configuration, String name) {
        Xpp3Dom list = configuration == null ? null : ((Xpp3Dom) configuration).getChild(name);
        List<String> patterns = new ArrayList<>();
        if (list == null) {
            return patterns;
        }
        for (Xpp3Dom item : list.getChildCount() == 0 ? new Xpp3Dom[] {list} : list.getChildren()) {
            if (item.getValue() != null && !item.getValue().isBlank()) {
                patterns.addAll(List.of(item.getValue().strip().split("\\s*,\\s*")));
            }
        }
        return patterns;
    }
}
