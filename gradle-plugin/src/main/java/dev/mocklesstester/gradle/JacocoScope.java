package dev.mocklesstester.gradle;

import dev.mocklesstester.core.io.ClassFiles;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.project.JacocoPatterns;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.tasks.Internal;
import org.gradle.testing.jacoco.plugins.JacocoTaskExtension;
import org.gradle.testing.jacoco.tasks.JacocoReportBase;

/** A task that knows which classes the project's own JaCoCo measures. */
public interface JacocoScope extends Task {
    /** Those of the project's report. Gradle has no patterns for it: a build narrows this collection. */
    @Internal
    ConfigurableFileCollection getReportedClasses();

    @Internal
    ListProperty<String> getAgentIncludes();

    @Internal
    ListProperty<String> getAgentExcludes();

    static void wire(JacocoScope task) {
        Project project = task.getProject();
        task.getReportedClasses().from((Callable<Object>) () -> {
            Task report = project.getTasks().findByName("jacocoTestReport");
            return report instanceof JacocoReportBase ? ((JacocoReportBase) report).getClassDirectories() : List.of();
        });
        task.getAgentIncludes()
                .set(project.provider(
                        () -> agent(project) == null ? null : agent(project).getIncludes()));
        task.getAgentExcludes()
                .set(project.provider(
                        () -> agent(project) == null ? null : agent(project).getExcludes()));
    }

    static void applyTo(JacocoScope task, Job job) {
        Map<String, Path> classes = ClassFiles.in(job.project().classDirs);
        Set<File> reported = task.getReportedClasses().getAsFileTree().getFiles();
        Predicate<String> isReported =
                name -> reported.contains(classes.get(name).toFile());
        List<String> includes = task.getAgentIncludes().getOrElse(List.of());
        Predicate<String> excluded =
                JacocoPatterns.ofAgent(task.getAgentExcludes().getOrElse(List.of()));
        if (!includes.isEmpty()) {
            excluded = excluded.or(JacocoPatterns.ofAgent(includes).negate());
        }
        // A report on none of these files is about other ones, such as copies, or there is no report.
        if (classes.keySet().stream().anyMatch(isReported)) {
            excluded = excluded.or(isReported.negate());
        }
        job.excludeFromCoverage(excluded);
    }

    private static JacocoTaskExtension agent(Project project) {
        return project.getTasks().getByName("test").getExtensions().findByType(JacocoTaskExtension.class);
    }
}
