package dev.mocklesstester.gradle;

import java.io.File;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Map;
import org.gradle.api.DefaultTask;
import org.gradle.api.GradleException;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.tasks.SourceTask;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.VerificationTask;

/** Copies of the project's formatting tasks that see only the offered files. */
final class FormatTasks {
    private static final String SPRING_FORMAT = "io.spring.javaformat.gradle.tasks.Format";
    private static final String LICENSE_FORMAT = "com.hierynomus.gradle.license.tasks.LicenseFormat";
    private static final String SPOTLESS_JAVA = "spotlessJava";

    private FormatTasks() {}

    /** @param prefix starts the name of each task */
    static void append(TaskCopies tasks, String prefix) {
        appendLicense(tasks, prefix + "LicenseFormat");
        appendSpotless(tasks, prefix + "Spotless");
        Task spring = tasks.original("format");
        if (spring != null && TaskCopies.typeOf(spring).getName().equals(SPRING_FORMAT)) {
            tasks.register(prefix + "SpringFormat", TaskCopies.typeOf(spring), task -> {
                task.setEnabled(spring.getEnabled());
                tasks.offerTo((SourceTask) task, (SourceTask) spring);
                TaskCopies.copyProperties(spring, task, "encoding", "indentationStyle", "javaBaseline");
                TaskCopies.recordFailure(task, Findings.ofOffered(tasks.work, "spring-javaformat"));
            });
        }
    }

    /** Appends a copy of the license plugin's format task, which writes the header that its check asks for. */
    private static void appendLicense(TaskCopies tasks, String name) {
        Task format = tasks.original("licenseFormat");
        Task check = tasks.original("license");
        if (format == null || !TaskCopies.typeOf(format).getName().equals(LICENSE_FORMAT) || check == null) {
            return;
        }
        tasks.register(name, TaskCopies.typeOf(format), task -> {
            task.setEnabled(check.getEnabled() && !((VerificationTask) check).getIgnoreFailures());
            task.notCompatibleWithConfigurationCache("the license plugin reads the project while it runs");
            tasks.offerTo((SourceTask) task, (SourceTask) check);
            TaskCopies.copyProperties(check, task, "header", "headerURI", "encoding", "strictCheck");
            TaskCopies.copyProperties(check, task, "skipExistingHeaders", "useDefaultMappings", "inheritedProperties");
            TaskCopies.recordFailure(task, Findings.ofOffered(tasks.work, "license"));
        });
    }

    /** Appends a copy of Spotless's Java format, by reflection, as Spotless may be of any version and class loader. */
    private static void appendSpotless(TaskCopies tasks, String name) {
        Project project = tasks.project;
        Object spotless = project.getExtensions().findByName("spotless");
        if (spotless == null || !project.getTasks().getNames().contains(SPOTLESS_JAVA)) {
            return;
        }
        File complaint = Findings.ofOffered(tasks.work, "spotless");
        try {
            Object java = ((Map<?, ?>) field(spotless, "formats")).get("java");
            Method ratchetFrom = java.getClass().getMethod("getRatchetFrom");
            TaskCopies.call(java, "createIndependentApplyTaskLazy", String.class, name);
            TaskProvider<?> helper = project.getTasks().named(name + "Helper");
            helper.configure(task -> retarget(tasks, task, isSet(ratchetFrom, java)));
            tasks.append(helper);
        } catch (ReflectiveOperationException | RuntimeException e) {
            String text = "MocklessTester cannot use this version of Spotless to format the new files (" + e + ").";
            tasks.register(
                    name + "Unusable", DefaultTask.class, task -> task.doLast(self -> Findings.write(complaint, text)));
            return;
        }
        TaskProvider<?> apply = project.getTasks().named(name);
        apply.configure(task -> TaskCopies.recordFailure(task, complaint));
        tasks.append(apply);
        // Configure spotlessJava before our copy, since Spotless sets up its formatting steps only then.
        tasks.beforeConfiguring(() -> project.getTasks().getByName(SPOTLESS_JAVA));
    }

    /** Points Spotless's task at the offered files. Errors must not be caught, or it would format the user's files. */
    private static void retarget(TaskCopies tasks, Task helper, boolean hasRatchet) {
        Object offered = tasks.project.fileTree(tasks.work.verifySources().toFile());
        TaskCopies.call(helper, "setTarget", Iterable.class, offered);
        if (hasRatchet) {
            // Turn the ratchet off, since it would skip the offered files, which git ignores, as unchanged.
            TaskCopies.call(helper, "setupRatchet", String.class, "");
            File flag = Findings.ofRatchet(tasks.work);
            helper.doLast(self -> Findings.write(flag, ""));
            helper.getOutputs().upToDateWhen(self -> false);
            helper.getOutputs().doNotCacheIf("its results belong to one run", self -> true);
        }
    }

    private static boolean isSet(Method getter, Object owner) {
        try {
            return getter.invoke(owner) != null;
        } catch (ReflectiveOperationException e) {
            throw new GradleException("Could not read Spotless's settings", e);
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
}
