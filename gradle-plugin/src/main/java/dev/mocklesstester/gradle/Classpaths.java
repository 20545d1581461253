package dev.mocklesstester.gradle;

import dev.mocklesstester.core.BuildTool;
import dev.mocklesstester.core.before.Against;
import dev.mocklesstester.core.before.Dependency;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.gradle.api.GradleException;
import org.gradle.api.Project;
import org.gradle.api.artifacts.ArtifactCollection;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.artifacts.ModuleVersionIdentifier;
import org.gradle.api.artifacts.ResolveException;
import org.gradle.api.artifacts.component.ComponentIdentifier;
import org.gradle.api.artifacts.result.ResolvedArtifactResult;
import org.gradle.api.artifacts.result.ResolvedComponentResult;
import org.gradle.api.attributes.Attribute;
import org.gradle.api.attributes.AttributeContainer;

/**
 * Translates Gradle's configurations into the classpaths from which the old side of {@code diff} is made. A task holds
 * each as a map from a file's path to its dependency's id, which the configuration cache can store.
 */
final class Classpaths {
    private Classpaths() {}

    /** The ids must be those that {@code old-classpath.gradle} gives. */
    static Map<String, String> of(Configuration configuration) {
        Map<ComponentIdentifier, String> modules = new HashMap<>();
        for (ResolvedComponentResult component :
                configuration.getIncoming().getResolutionResult().getAllComponents()) {
            ModuleVersionIdentifier module = component.getModuleVersion();
            if (module != null) {
                modules.put(component.getId(), module.getGroup() + ":" + module.getName());
            }
        }
        Map<String, String> ids = new LinkedHashMap<>();
        ArtifactCollection artifacts = configuration.getIncoming().getArtifacts();
        for (ResolvedArtifactResult artifact : artifacts.getArtifacts()) {
            String name = artifact.getFile().getName();
            String id = modules.getOrDefault(artifact.getId().getComponentIdentifier(), name);
            ids.put(artifact.getFile().getPath(), name.matches(".*-(tests|test-fixtures)\\.jar") ? id + ":tests" : id);
        }
        return ids;
    }

    /** Resolves what {@code against} names, as the given configuration would. */
    static Map<String, String> resolve(Project project, String coordinates, Configuration like) {
        Object group = project.getGroup();
        // Gradle 8 would answer the coordinates of the project's own release with the project itself.
        boolean isOwn = coordinates.startsWith(group + ":" + project.getName() + ":");
        try {
            if (isOwn) {
                project.setGroup("mocklesstester.present");
            }
            Configuration wanted = project.getConfigurations()
                    .detachedConfiguration(project.getDependencies().create(coordinates));
            like.getAttributes().keySet().forEach(key -> copy(key, like.getAttributes(), wanted.getAttributes()));
            return of(wanted);
        } catch (ResolveException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            throw new GradleException(BuildTool.GRADLE.spell(
                    Against.unresolved(coordinates, cause.getMessage()).getMessage()));
        } finally {
            if (isOwn) {
                project.setGroup(group);
            }
        }
    }

    static List<Dependency> dependencies(Map<String, String> ids) {
        List<Dependency> dependencies = new ArrayList<>();
        ids.forEach((file, id) -> dependencies.add(new Dependency(id, Path.of(file))));
        return dependencies;
    }

    private static <T> void copy(Attribute<T> key, AttributeContainer from, AttributeContainer to) {
        to.attribute(key, from.getAttribute(key));
    }
}
