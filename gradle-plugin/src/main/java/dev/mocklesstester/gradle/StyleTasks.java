package dev.mocklesstester.gradle;

import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.run.Job;
import dev.mocklesstester.core.run.WorkFolder;
import dev.mocklesstester.core.verify.StyleChecks;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.plugins.quality.Checkstyle;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.TaskProvider;

/** Copies of the project's Spotless and Checkstyle tasks that see only the staged files. */
final class StyleTasks {
    private static final String FORMAT = "mocklessSpotless";
    private static final Pattern VIOLATION =
            Pattern.compile("(?s)<file name=\"[^\"]*?([^\"/\\\\]*)\">(?:(?!</file>).)*?<error line=\"(\\d+)\"[^>]*"
                    + "severity=\"error\" message=\"([^\"]*)\"");

    private StyleTasks() {}

    /** Spotless is reached by reflection, since it may be in any class loader and of any version. */
    static void addFormatter(Project project, TaskProvider<?> search, TaskProvider<?> compile) {
        Object spotless = project.getExtensions().findByName("spotless");
        if (spotless == null || !project.getTasks().getNames().contains("spotlessJava")) {
            return;
        }
        try {
            Object java = ((Map<?, ?>) field(spotless, "formats")).get("java");
            java.getClass()
                    .getMethod("createIndependentApplyTaskLazy", String.class)
                    .invoke(java, FORMAT);
            project.getTasks().named(FORMAT + "Helper").configure(task -> retarget(task.dependsOn(search)));
            // The format gets its steps only when the project's own task is configured.
            compile.configure(task -> {
                project.getTasks().getByName("spotlessJava");
                task.dependsOn(FORMAT);
            });
        } catch (ReflectiveOperationException | RuntimeException e) {
            compile.configure(task -> task.doFirst(self ->
                    self.getLogger().warn("This version of Spotless cannot be used. Run spotlessApply afterwards.")));
        }
    }

    static void addCheckstyle(
            Project project, Supplier<SourceSet> tests, TaskProvider<?> compile, List<TaskProvider<?>> ends) {
        if (!project.getPluginManager().hasPlugin("checkstyle")) {
            return;
        }
        TaskProvider<Checkstyle> check = project.getTasks().register("mocklessCheckstyle", Checkstyle.class, task -> {
            Checkstyle from =
                    (Checkstyle) project.getTasks().getByName(tests.get().getTaskName("checkstyle", null));
            WorkFolder work = workFolder(project);
            task.dependsOn(compile);
            task.setEnabled(from.getEnabled());
            task.setSource(work.verifySources().toFile());
            task.setIncludes(from.getIncludes());
            task.setExcludes(from.getExcludes());
            task.setClasspath(project.files());
            task.setConfig(from.getConfig());
            task.setConfigProperties(from.getConfigProperties());
            task.getConfigDirectory().set(from.getConfigDirectory());
            task.setIgnoreFailures(true);
            task.getReports().getXml().getRequired().set(true);
            task.getReports().getXml().getOutputLocation().set(report(work).toFile());
            task.getReports().getHtml().getRequired().set(false);
        });
        ends.forEach(end -> end.configure(task -> task.dependsOn(check)));
    }

    /** What {@code mocklessCheckstyle} found, if there is such a task. */
    static StyleChecks findings(Job job) {
        return withNewFiles -> {
            Path report = report(job.work());
            if (!withNewFiles || !Files.exists(report)) {
                return Map.of();
            }
            Matcher first = VIOLATION.matcher(new String(Disk.read(report), StandardCharsets.UTF_8));
            return first.find()
                    ? Map.of(
                            "checkstyle",
                            first.group(1) + ":" + first.group(2) + ": " + first.group(3) + " See "
                                    + job.display(report) + ".")
                    : Map.of();
        };
    }

    private static void retarget(Task helper) {
        Project project = helper.getProject();
        Object staged = project.fileTree(workFolder(project).verifySources().toFile());
        try {
            helper.getClass().getMethod("setTarget", Iterable.class).invoke(helper, staged);
        } catch (ReflectiveOperationException e) {
            // As it is, it would format the user's own files.
            helper.setEnabled(false);
            project.getTasks().getByName(FORMAT).setEnabled(false);
        }
    }

    private static Object field(Object owner, String name) throws ReflectiveOperationException {
        for (Class<?> type = owner.getClass(); type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(name)) {
                    field.setAccessible(true);
                    return field.get(owner);
                }
            }
        }
        throw new NoSuchFieldException(name);
    }

    private static WorkFolder workFolder(Project project) {
        return new WorkFolder(
                project.getLayout().getBuildDirectory().get().getAsFile().toPath());
    }

    private static Path report(WorkFolder work) {
        return work.verify().resolve("checkstyle.xml");
    }
}
