package dev.mocklesstester.maven;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.ModuleLock;
import dev.mocklesstester.core.run.Check;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Judges tests that anyone wrote, and changes nothing. */
@Mojo(
        name = "check",
        defaultPhase = LifecyclePhase.VERIFY,
        requiresDependencyResolution = ResolutionScope.TEST,
        threadSafe = true)
@Execute(phase = LifecyclePhase.PROCESS_TEST_CLASSES, lifecycle = "check")
public final class CheckMojo extends ModuleMojo {
    @Override
    void run(Job job, ModuleBuild build) {
        if (build.testCompile().flag("skip")) {
            throw new MocklessException("The build does not compile its tests, so check would judge old classes or"
                    + " none. Leave out maven.test.skip, or pass {option:skip=true}.");
        }
        ModuleLock.during(job.work(), () -> Check.run(job, () -> GenerateMojo.budget(build.session())));
    }
}
