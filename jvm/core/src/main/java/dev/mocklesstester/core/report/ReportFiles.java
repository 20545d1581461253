package dev.mocklesstester.core.report;

import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.WorkFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Where the reports lie in a work folder, and what is kept there to make the next ones cheap. */
public final class ReportFiles {
    private final WorkFolder work;

    ReportFiles(WorkFolder work) {
        this.work = work;
    }

    /** Removes an earlier run's reports. JaCoCo's are only put aside, since they are slow to write. */
    public static void clear(WorkFolder work) {
        ReportFiles files = new ReportFiles(work);
        List.of(files.page(), files.summary(), files.patch(), files.pageData()).forEach(Disk::delete);
        files.jacoco().stream().filter(Files::exists).forEach(report -> move(report, files.aside(report)));
    }

    Path page() {
        return work.root().resolve("index.html");
    }

    Path summary() {
        return work.root().resolve("summary.md");
    }

    Path patch() {
        return work.root().resolve("tests.patch");
    }

    /** The file with the module's data, which both its own page and the whole build's page include. */
    Path pageData() {
        return cached("page-data.html");
    }

    Path cached(String name) {
        return work.root().resolve("report-parts").resolve(name);
    }

    boolean restoreJacoco() {
        if (!jacoco().stream().map(this::aside).allMatch(Files::exists)) {
            return false;
        }
        jacoco().forEach(report -> move(aside(report), report));
        return true;
    }

    void deleteJacoco() {
        jacoco().forEach(report -> List.of(report, aside(report)).forEach(Disk::delete));
    }

    private List<Path> jacoco() {
        return List.of(work.jacocoXml(), work.jacocoHtml());
    }

    /** Gives the place where a report waits for the next run. Its name differs, so CI does not publish it by mistake. */
    private Path aside(Path report) {
        return cached(report.getFileName() + ".old");
    }

    private static void move(Path from, Path to) {
        Disk.delete(to);
        Disk.move(from, to);
    }
}
