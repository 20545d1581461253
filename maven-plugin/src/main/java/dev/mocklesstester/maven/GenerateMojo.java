package dev.mocklesstester.maven;

import dev.mocklesstester.core.job.Budget;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.ModuleLock;
import dev.mocklesstester.core.run.Steps;
import dev.mocklesstester.core.verify.Baseline;
import java.util.function.IntSupplier;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.eclipse.aether.SessionData;

/** Writes tests. Compiles what it needs first. */
@Mojo(name = "generate", requiresDependencyResolution = ResolutionScope.TEST, threadSafe = true)
@Execute(phase = LifecyclePhase.PROCESS_TEST_CLASSES, lifecycle = "generate")
public final class GenerateMojo extends ModuleMojo {
    @Override
    void run(Job job, ModuleBuild build) {
        job.excludeFromCoverage(JacocoSettings.exclusions(build.project()));
        ModuleLock.during(job.work(), () -> {
            if (Steps.prepare(job)) {
                Surefire surefire = new Surefire(build, job);
                Baseline.measure(job, surefire);
                Steps.search(job, () -> budget(build.session()));
                verify(job, build, surefire);
                Steps.apply(job);
            }
        });
    }

    static Budget budget(MavenSession session) {
        IntSupplier modulesLeft = () -> (int) session.getProjects().stream()
                .filter(module -> !isAggregator(module) && session.getResult().getBuildSummary(module) == null)
                .count();
        return new Budget(session.getStartTime().toInstant(), modulesLeft, shared(session));
    }

    /** Returns the budget's state from the session's data, which all modules see and which ends with the build. */
    private static Object shared(MavenSession session) {
        SessionData data = session.getRepositorySession().getData();
        data.set(Budget.class.getName(), null, Budget.untouched());
        return data.get(Budget.class.getName());
    }
}
