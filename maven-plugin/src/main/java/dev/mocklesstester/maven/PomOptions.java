package dev.mocklesstester.maven;

import dev.mocklesstester.core.options.Option;
import dev.mocklesstester.core.options.Options;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** Collects the options. The command line wins over the plugin's configuration, and that over the POM's properties. */
final class PomOptions {
    private PomOptions() {}

    static Options read(MavenSession session, MavenProject project, MojoExecution execution) {
        Map<String, String> texts = new TreeMap<>(Options.fromProperties(project.getProperties()));
        // Read the configuration as the POM has it, since Maven drops misspelt elements before a mojo runs.
        Plugin plugin = declarationIn(project, execution.getPlugin());
        texts.putAll(flatten((Xpp3Dom) plugin.getConfiguration(), ""));
        for (PluginExecution declared : plugin.getExecutions()) {
            if (declared.getId().equals(execution.getExecutionId())) {
                texts.putAll(flatten((Xpp3Dom) declared.getConfiguration(), ""));
            }
        }
        texts.putAll(Options.fromProperties(session.getSystemProperties()));
        texts.putAll(Options.fromProperties(session.getUserProperties()));
        return Options.parse(texts);
    }

    /** Finds our plugin in the POM. The one that Maven passes for a goal on the command line has no configuration. */
    private static Plugin declarationIn(MavenProject project, Plugin running) {
        return Optional.ofNullable(project.getPlugin(running.getKey()))
                .or(() -> Optional.ofNullable(project.getPluginManagement())
                        .map(managed -> managed.getPluginsAsMap().get(running.getKey())))
                .orElse(running);
    }

    /** Turns a configuration into options. Nested elements give dotted names, and commas join a list's items. */
    static Map<String, String> flatten(Xpp3Dom configuration, String prefix) {
        Map<String, String> texts = new TreeMap<>();
        for (Xpp3Dom element : configuration == null ? new Xpp3Dom[0] : configuration.getChildren()) {
            String name = prefix + element.getName();
            if (Option.all().stream().anyMatch(option -> option.name().startsWith(name + "."))) {
                texts.putAll(flatten(element, name + "."));
            } else if (element.getChildCount() > 0) {
                texts.put(
                        name,
                        Arrays.stream(element.getChildren())
                                .map(Xpp3Dom::getValue)
                                .filter(Objects::nonNull)
                                .collect(Collectors.joining(",")));
            } else if (element.getValue() != null && !element.getValue().isBlank()) {
                texts.put(name, element.getValue());
            }
        }
        return texts;
    }
}
