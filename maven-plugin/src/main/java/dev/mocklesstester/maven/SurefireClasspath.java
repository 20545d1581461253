package dev.mocklesstester.maven;

import dev.mocklesstester.core.MocklessException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.maven.RepositoryUtils;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.artifact.resolver.filter.ArtifactFilter;
import org.apache.maven.artifact.resolver.filter.ScopeArtifactFilter;
import org.apache.maven.model.Dependency;
import org.apache.maven.model.Exclusion;
import org.apache.maven.shared.artifact.filter.PatternIncludesArtifactFilter;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.RepositorySystemSession;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.resolution.DependencyRequest;
import org.eclipse.aether.resolution.DependencyResolutionException;

/** Applies the additions to and exclusions from the test classpath that Surefire's settings make. */
final class SurefireClasspath {
    private final ModuleBuild build;
    private final MojoSettings surefire;
    private final RepositorySystem repositories;

    SurefireClasspath(ModuleBuild build, RepositorySystem repositories) {
        this.build = build;
        this.surefire = build.surefire();
        this.repositories = repositories;
    }

    Predicate<Artifact> kept() {
        List<ArtifactFilter> excluded = new ArrayList<>();
        surefire.text("classpathDependencyScopeExclude")
                .map(ScopeArtifactFilter::new)
                .ifPresent(excluded::add);
        excluded.add(new PatternIncludesArtifactFilter(surefire.list("classpathDependencyExcludes")));
        return artifact -> excluded.stream().noneMatch(filter -> filter.include(artifact));
    }

    List<String> added() {
        List<String> added = surefire.list("additionalClasspathElements");
        surefire.items("additionalClasspathDependencies").forEach(item -> added.addAll(resolve(dependencyIn(item))));
        return added;
    }

    private static Dependency dependencyIn(MojoSettings item) {
        Dependency dependency = new Dependency();
        item.text("groupId").ifPresent(dependency::setGroupId);
        item.text("artifactId").ifPresent(dependency::setArtifactId);
        item.text("version").ifPresent(dependency::setVersion);
        item.text("type").ifPresent(dependency::setType);
        item.text("classifier").ifPresent(dependency::setClassifier);
        for (MojoSettings excluded : item.items("exclusions")) {
            Exclusion exclusion = new Exclusion();
            excluded.text("groupId").ifPresent(exclusion::setGroupId);
            excluded.text("artifactId").ifPresent(exclusion::setArtifactId);
            dependency.addExclusion(exclusion);
        }
        return dependency;
    }

    /** Resolves one added dependency by itself, with what it needs at run time, as Surefire does. */
    private List<String> resolve(Dependency dependency) {
        RepositorySystemSession session = build.session().getRepositorySession();
        CollectRequest graph = new CollectRequest(
                List.of(RepositoryUtils.toDependency(dependency, session.getArtifactTypeRegistry())),
                null,
                build.project().getRemoteProjectRepositories());
        // The session's own selector leaves out what a dependency needs only to compile or to test itself.
        DependencyRequest request = new DependencyRequest(graph, null);
        try {
            return repositories.resolveDependencies(session, request).getArtifactResults().stream()
                    .map(result -> result.getArtifact().getFile().getPath())
                    .collect(Collectors.toList());
        } catch (DependencyResolutionException e) {
            throw new MocklessException(
                    "Could not get " + dependency.getManagementKey() + ", which Surefire adds to the classpath. Make"
                            + " 'mvn test' work first.",
                    e);
        }
    }
}
