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
    /** The class files of the project's JaCoCo report. A build excludes classes by narrowing this collection. */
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
        // Ignore a report that has none of these classes: it is about other files, such as copies, or does not exist.
        if (classes.keySet().stream().anyMatch(isReported)) {
            excluded = excluded.or(isReported.negate());
        }
        job.excludeFromCoverage(excluded);
    }

    private static JacocoTaskExtension agent(Project project) {
        return project.getTasks().getByName("test").getExtensions().findByType(JacocoTaskExtension.class);
    }
}
