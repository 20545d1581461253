package dev.mocklesstester.maven;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.Wording;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.ModuleLock;
import dev.mocklesstester.core.run.Refresh;
import java.util.function.Supplier;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojoExecutionException;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.apache.maven.project.MavenProject;

/** Brings generated tests up to date with changed code. They need not compile. */
@Mojo(name = "refresh", requiresDependencyResolution = ResolutionScope.TEST, threadSafe = true)
@Execute(phase = LifecyclePhase.PROCESS_TEST_RESOURCES)
public final class RefreshMojo extends ModuleMojo {
    @Override
    void run(Job job, ModuleBuild build) {
        ModuleLock.during(job.work(), () -> {
            Refresh.stage(job);
            verify(job, build, new Surefire(build, job));
            Refresh.apply(job);
        });
    }

    /** Compiles this module's tests if another module depends on them, whose tests would otherwise seem not to compile. */
    @Override
    void leave(MavenSession session, MavenProject module, Supplier<ModuleBuild> builds) {
        boolean isNeeded = session.getProjects().stream()
                .flatMap(other -> other.getDependencies().stream())
                .filter(it -> it.getType().equals("test-jar") || "tests".equals(it.getClassifier()))
                .anyMatch(it -> it.getGroupId().equals(module.getGroupId())
                        && it.getArtifactId().equals(module.getArtifactId()));
        if (!isNeeded) {
            return;
        }
        ModuleBuild build = builds.get();
        try {
            build.execute(build.testCompile(), clone -> {});
        } catch (AbstractMojoExecutionException e) {
            throw new MocklessException(
                    "Other modules need the test classes of " + module.getArtifactId()
                            + ", which do not compile: " + Wording.excerpt(String.valueOf(e.getMessage()))
                            + "\nFix them, or in a dry run apply the patch, and refresh again.",
                    e);
        }
    }
}
