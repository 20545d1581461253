package dev.mocklesstester.gradle;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.gradle.api.Action;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.file.FileCollection;
import org.gradle.api.plugins.quality.Checkstyle;
import org.gradle.api.plugins.quality.Pmd;
import org.gradle.api.reporting.SingleFileReport;
import org.gradle.api.tasks.SourceTask;
import org.gradle.api.tasks.VerificationTask;

/**
 * Two copies of each of the project's checks of its tests. One sees only the offered files. If that complains, the other
 * shows whether the check fails already, which the project's own task could only show by failing the build.
 */
final class CheckTasks {
    private static final String FORBIDDEN_APIS = "de.thetaphi.forbiddenapis.gradle.CheckForbiddenApis";

    private final TaskCopies tasks;
    private final Task original;
    private final String check;
    private final boolean isOfOffered;

    private CheckTasks(TaskCopies tasks, Task original, String check, boolean isOfOffered) {
        this.tasks = tasks;
        this.original = original;
        this.check = check;
        this.isOfOffered = isOfOffered;
    }

    /** @param prefix starts the name of each task */
    static void append(TaskCopies tasks, String prefix) {
        for (String check : List.of("checkstyle", "pmd", "forbiddenApis")) {
            Task original = tasks.original(check);
            if (original instanceof Checkstyle
                    || original instanceof Pmd
                    || (original != null
                            && TaskCopies.typeOf(original).getName().equals(FORBIDDEN_APIS))) {
                String name = prefix + Character.toUpperCase(check.charAt(0)) + check.substring(1);
                Class<? extends Task> type = TaskCopies.typeOf(original);
                tasks.register(name, type, new CheckTasks(tasks, original, check, true)::configure);
                tasks.register(name + "Before", type, new CheckTasks(tasks, original, check, false)::configure);
            }
        }
    }

    private void configure(Task task) {
        task.setEnabled(original.getEnabled() && !((VerificationTask) original).getIgnoreFailures());
        File ofOffered = Findings.ofOffered(tasks.work, check);
        if (!isOfOffered) {
            task.onlyIf("the check rejects the offered files", self -> ofOffered.exists());
        }
        File complaint = isOfOffered ? ofOffered : Findings.ofProject(tasks.work, check);
        if (task instanceof Checkstyle) {
            copyCheckstyle((Checkstyle) original, (Checkstyle) task, complaint);
        } else if (task instanceof Pmd) {
            copyPmd((Pmd) original, (Pmd) task, complaint);
        } else {
            copyForbiddenApis(task, complaint);
        }
    }

    private void copyCheckstyle(Checkstyle from, Checkstyle to, File complaint) {
        TaskCopies.copyProperties(from, to, "config", "configProperties", "configDirectory", "checkstyleClasspath");
        TaskCopies.copyProperties(from, to, "javaLauncher", "maxHeapSize", "enableExternalDtdLoad");
        to.setClasspath(tasks.project.files());
        to.setShowViolations(false);
        to.getReports().getHtml().getRequired().set(false);
        analyse(to, to.getReports().getXml(), complaint, from.getMaxErrors(), from.getMaxWarnings());
    }

    private void copyPmd(Pmd from, Pmd to, File complaint) {
        TaskCopies.copyProperties(from, to, "ruleSets", "ruleSetFiles", "ruleSetConfig", "rulesMinimumPriority");
        TaskCopies.copyProperties(from, to, "pmdClasspath", "javaLauncher");
        to.setClasspath(classpath());
        to.setConsoleOutput(false);
        to.getIncrementalAnalysis().set(false);
        to.getReports().getHtml().getRequired().set(false);
        analyse(to, to.getReports().getXml(), complaint, from.getMaxFailures().get(), Integer.MAX_VALUE);
    }

    /** Sets up Checkstyle or PMD. The result comes from the XML report, as they outlast the task's action. */
    private void analyse(SourceTask task, SingleFileReport xml, File complaint, int maxErrors, int maxWarnings) {
        if (isOfOffered) {
            tasks.offerTo(task, (SourceTask) original);
        } else {
            task.setSource(((SourceTask) original).getSource());
        }
        ((VerificationTask) task).setIgnoreFailures(true);
        File report = tasks.work.verify().resolve(task.getName() + ".xml").toFile();
        xml.getRequired().set(true);
        xml.getOutputLocation().set(report);
        task.doLast(new Weighing(report, complaint, allowance(maxErrors), allowance(maxWarnings)));
    }

    /** Returns how many violations to allow. A limit that the project sets is for its own files, so ours get 0. */
    private int allowance(int stated) {
        return isOfOffered && stated != Integer.MAX_VALUE ? 0 : stated;
    }

    private void copyForbiddenApis(Task to, File complaint) {
        TaskCopies.copyProperties(original, to, "signaturesFiles", "signaturesURLs", "signatures", "bundledSignatures");
        TaskCopies.copyProperties(original, to, "signaturesWithSeveritySuppress", "signaturesWithSeverityWarn");
        TaskCopies.copyProperties(original, to, "failOnUnsupportedJava", "failOnMissingClasses", "patternSet");
        TaskCopies.copyProperties(original, to, "failOnUnresolvableSignatures", "ignoreSignaturesOfMissingClasses");
        TaskCopies.copyProperties(original, to, "suppressAnnotations", "targetCompatibility");
        to.setProperty("classpath", classpath());
        to.setProperty("classesDirs", isOfOffered ? offeredClasses() : testClasses());
        TaskCopies.recordFailure(to, complaint);
    }

    private FileCollection classpath() {
        return offeredClasses().plus(testClasses()).plus(tasks.tests.getCompileClasspath());
    }

    private FileCollection offeredClasses() {
        return tasks.project.files(tasks.work.verifyClasses().toFile());
    }

    /** Returns the test classes without depending on their task, since refresh must work while they do not compile. */
    private FileCollection testClasses() {
        Project project = tasks.project;
        FileCollection classes = tasks.tests.getOutput().getClassesDirs();
        return project.files((Callable<Object>) classes::getFiles);
    }

    private static final class Weighing implements Action<Task> {
        private final File report;
        private final File complaint;
        private final int maxErrors;
        private final int maxWarnings;

        Weighing(File report, File complaint, int maxErrors, int maxWarnings) {
            this.report = report;
            this.complaint = complaint;
            this.maxErrors = maxErrors;
            this.maxWarnings = maxWarnings;
        }

        @Override
        public void execute(Task task) {
            AnalysisReport found = AnalysisReport.read(report);
            List<String> lines = new ArrayList<>();
            if (found.errors.size() > maxErrors) {
                lines.addAll(found.errors);
            }
            if (found.warnings.size() > maxWarnings) {
                lines.addAll(found.warnings);
            }
            if (!lines.isEmpty()) {
                Findings.write(complaint, String.join("\n", lines));
            }
        }
    }
}
