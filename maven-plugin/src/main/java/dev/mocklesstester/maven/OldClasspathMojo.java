package dev.mocklesstester.maven;

import dev.mocklesstester.core.io.Json;
import java.io.File;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.apache.maven.project.MavenProject;

/** Writes down a module's main classpath. It is not for users: {@code diff} runs it in its build of an old revision. */
@Mojo(
        name = OldClasspathMojo.GOAL,
        requiresDependencyResolution = ResolutionScope.COMPILE_PLUS_RUNTIME,
        threadSafe = true)
public final class OldClasspathMojo extends AbstractMojo {
    static final String GOAL = "old-classpath";
    static final String LISTINGS = "mocklesstester.listings";

    @Parameter(defaultValue = "${project}", readonly = true, required = true)
    private MavenProject project;

    @Parameter(defaultValue = "${" + LISTINGS + "}", readonly = true, required = true)
    private File listings;

    @Override
    public void execute() {
        if (!ModuleMojo.isAggregator(project)) {
            String name = project.getGroupId() + "." + project.getArtifactId() + ".json";
            Json.write(listings.toPath().resolve(name), Classpaths.main(project));
        }
    }
}
