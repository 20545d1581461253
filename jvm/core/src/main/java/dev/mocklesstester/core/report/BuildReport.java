package dev.mocklesstester.core.report;

import dev.mocklesstester.core.Console;
import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.engine.ChangeSet.Change;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.Spending;
import dev.mocklesstester.core.job.WorkFolder;
import dev.mocklesstester.core.options.Option;
import dev.mocklesstester.core.verify.Verdicts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** Writes the reports for the whole build after its last module, and then fails the build if a threshold was missed. */
public final class BuildReport {
    private BuildReport() {}

    /**
     * @param top the folder of the build's top project
     * @param root the work folder of that project
     * @param modules the work folders of the modules that this build worked on
     * @throws MocklessException if a module missed a threshold
     */
    public static void finish(Path top, WorkFolder root, List<WorkFolder> modules, Console console) {
        List<Job> jobs = modules.stream()
                .filter(work -> work.hasJob() && Files.exists(work.report()))
                .map(work -> Job.load(work, console))
                .collect(Collectors.toList());
        if (jobs.isEmpty()) {
            return;
        }
        jobs.forEach(Spending::settle);
        List<Report> reports = jobs.stream()
                .map(job -> Json.read(job.work().report(), Report.class))
                .collect(Collectors.toList());
        ReportFiles files = new ReportFiles(root);
        if (jobs.size() > 1 || !jobs.get(0).work().root().equals(root.root())) {
            join(top, jobs, reports, files);
        }
        List<String> failures = new ArrayList<>();
        reports.forEach(report -> report.failures.forEach(failure -> failures.add(report.module + ": " + failure)));
        if (!failures.isEmpty()) {
            throw new MocklessException(String.join("\n", failures) + "\nThe tests and the reports are complete; see "
                    + jobs.get(0).display(files.page()));
        }
    }

    private static void join(Path top, List<Job> jobs, List<Report> reports, ReportFiles whole) {
        Job first = jobs.stream()
                .min(Comparator.comparing(job -> job.project().name))
                .orElseThrow();
        History history = History.ofBuild(first, jobs, reports);
        List<Path> parts =
                jobs.stream().map(job -> new ReportFiles(job.work()).pageData()).collect(Collectors.toList());
        Page.write(whole.page(), String.valueOf(top.getFileName()), history, parts);
        Markdown.write(whole.summary(), first.tool(), reports);
        Disk.delete(whole.patch());
        if (reports.stream().anyMatch(report -> report.dryRun)) {
            List<Change> staged = jobs.stream()
                    .filter(job -> job.options().get(Option.DRY_RUN))
                    .flatMap(job -> Verdicts.read(job.work()).verified().stream())
                    .collect(Collectors.toList());
            Patch.write(whole.patch(), top, staged);
        }
        first.console().info("Report for the whole build: " + first.display(whole.page()));
    }
}
