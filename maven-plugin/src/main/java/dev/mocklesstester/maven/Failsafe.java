package dev.mocklesstester.maven;

import dev.mocklesstester.core.Wording;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.maven.model.Plugin;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.SelectorUtils;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** Finds the integration tests that Failsafe would run. They need a packaged and started application, so we do not. */
final class Failsafe {
    private static final String KEY = "org.apache.maven.plugins:maven-failsafe-plugin";
    private static final List<String> DEFAULT_INCLUDES = List.of("**/IT*.java", "**/*IT.java", "**/*ITCase.java");

    private Failsafe() {}

    /** Returns a note if Failsafe's patterns take some of the test classes that Surefire has not run. */
    static Optional<String> note(MavenProject project, Set<String> classesNotRun) {
        List<String> includes = new ArrayList<>();
        List<Plugin> plugins = new ArrayList<>(project.getBuildPlugins());
        // Failsafe is often in a profile that only CI turns on.
        project.getModel().getProfiles().stream()
                .filter(profile -> profile.getBuild() != null)
                .forEach(profile -> plugins.addAll(profile.getBuild().getPlugins()));
        plugins.removeIf(plugin -> !plugin.getKey().equals(KEY));
        for (Plugin plugin : plugins) {
            includes.addAll(includesIn(plugin.getConfiguration()));
            plugin.getExecutions().forEach(execution -> includes.addAll(includesIn(execution.getConfiguration())));
        }
        List<String> patterns = includes.isEmpty() ? DEFAULT_INCLUDES : includes;
        List<String> tests = classesNotRun.stream()
                .filter(name -> patterns.stream().anyMatch(pattern -> matches(pattern, name)))
                .collect(Collectors.toList());
        if (plugins.isEmpty() || tests.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of("Failsafe's integration tests were not run, so the figures leave them out, and new tests may"
                + " repeat them: " + Wording.some(tests) + ". To count their coverage, record it with JaCoCo in"
                + " 'mvn verify' and pass {option:baselineExec=FILE}.");
    }

    private static List<String> includesIn(Object configuration) {
        Xpp3Dom includes = configuration instanceof Xpp3Dom ? ((Xpp3Dom) configuration).getChild("includes") : null;
        List<String> patterns = new ArrayList<>();
        for (Xpp3Dom include : includes == null ? new Xpp3Dom[0] : includes.getChildren()) {
            if (include.getValue() != null) {
                patterns.add(include.getValue().strip());
            }
        }
        return patterns;
    }

    /** A pattern may leave out the folders and the extension. */
    private static boolean matches(String pattern, String className) {
        String path = className.replace('.', '/');
        if (pattern.startsWith("%regex[")) {
            return SelectorUtils.matchPath(pattern, path + ".class", "/", true);
        }
        return SelectorUtils.matchPath("**/" + pattern.replaceFirst("\\.(java|class|\\*)$", ""), path, "/", true);
    }
}
