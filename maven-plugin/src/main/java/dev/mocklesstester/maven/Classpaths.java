package dev.mocklesstester.maven;

import dev.mocklesstester.core.before.Against;
import dev.mocklesstester.core.before.Dependency;
import dev.mocklesstester.core.before.MainClasspath;
import java.io.File;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.DefaultRepositorySystemSession;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.resolution.DependencyRequest;
import org.eclipse.aether.resolution.DependencyResolutionException;

/** Translates Maven's artifacts into the classpaths from which the old side of {@code diff} is made. */
final class Classpaths {
    private Classpaths() {}

    static MainClasspath main(MavenProject project) {
        MainClasspath main = new MainClasspath();
        main.name = project.getArtifactId();
        main.baseDir = project.getBasedir().toPath();
        main.outputs = List.of(
                main.baseDir.resolve(project.getBuild().getOutputDirectory()).normalize());
        main.dependencies = dependencies(project, artifact -> !Artifact.SCOPE_TEST.equals(artifact.getScope()));
        return main;
    }

    static List<Dependency> dependencies(MavenProject project, Predicate<Artifact> wanted) {
        return project.getArtifacts().stream()
                .filter(it -> it.getFile() != null && it.getArtifactHandler().isAddedToClasspath())
                .filter(wanted)
                .map(it -> dependency(it.getGroupId(), it.getArtifactId(), it.getClassifier(), it.getFile()))
                .collect(Collectors.toList());
    }

    static List<Dependency> resolve(String coordinates, ModuleBuild build, RepositorySystem repositories) {
        // The modules of this build are hidden, since a snapshot's coordinates would give the classes as they are now.
        var session = new DefaultRepositorySystemSession(build.session().getRepositorySession());
        session.setWorkspaceReader(null);
        var wanted = new org.eclipse.aether.graph.Dependency(new DefaultArtifact(coordinates), Artifact.SCOPE_RUNTIME);
        CollectRequest graph =
                new CollectRequest(List.of(wanted), null, build.project().getRemoteProjectRepositories());
        try {
            return repositories
                    .resolveDependencies(session, new DependencyRequest(graph, null))
                    .getArtifactResults()
                    .stream()
                    .map(result -> result.getArtifact())
                    .filter(it -> it.getExtension().equals("jar"))
                    .map(it -> dependency(it.getGroupId(), it.getArtifactId(), it.getClassifier(), it.getFile()))
                    .collect(Collectors.toList());
        } catch (DependencyResolutionException e) {
            throw Against.unresolved(coordinates, e.getMessage());
        }
    }

    private static Dependency dependency(String group, String artifact, String classifier, File file) {
        String suffix = classifier == null || classifier.isEmpty() ? "" : ":" + classifier;
        return new Dependency(group + ":" + artifact + suffix, file.toPath().normalize());
    }
}
