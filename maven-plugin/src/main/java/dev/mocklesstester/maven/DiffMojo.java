package dev.mocklesstester.maven;

import dev.mocklesstester.core.before.Against;
import dev.mocklesstester.core.before.TestClasspath;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.ModuleLock;
import dev.mocklesstester.core.run.Diff;
import org.apache.maven.plugin.descriptor.PluginDescriptor;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Shows how the code behaves differently from an old revision or a jar, with an example of each difference. */
@Mojo(name = "diff", requiresDependencyResolution = ResolutionScope.TEST, threadSafe = true)
@Execute(phase = LifecyclePhase.PROCESS_TEST_CLASSES)
public final class DiffMojo extends ModuleMojo {
    @Parameter(defaultValue = "${plugin}", readonly = true, required = true)
    private PluginDescriptor plugin;

    @Override
    void run(Job job, ModuleBuild build) {
        ModuleLock.during(job.work(), () -> {
            Diff.prepare(job);
            Diff.buildOldRevision(job, new OldMavenBuild(build, plugin));
            TestClasspath now = new TestClasspath(
                    job.project().testRuntimeClasspath,
                    Classpaths.main(build.project()),
                    Classpaths.dependencies(build.project(), artifact -> true));
            Against.Resolver resolver = coordinates -> Classpaths.resolve(coordinates, build, repositories());
            if (Diff.compare(job, now, resolver, () -> GenerateMojo.budget(build.session()))) {
                verify(job, build, new Surefire(build, job));
                Diff.accept(job);
            }
        });
    }
}
