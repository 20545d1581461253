package dev.mocklesstester.core.report;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.WorkFolder;
import java.io.IOException;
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

    /** The module's part of any page. */
    Path pageData() {
        return kept("page-data.html");
    }

    Path kept(String name) {
        return work.root().resolve("report-parts").resolve(name);
    }

    boolean takeBackJacoco() {
        if (!jacoco().stream().map(this::aside).allMatch(Files::exists)) {
            return false;
        }
        jacoco().forEach(report -> move(aside(report), report));
        return true;
    }

    void dropJacoco() {
        jacoco().forEach(report -> List.of(report, aside(report)).forEach(Disk::delete));
    }

    private List<Path> jacoco() {
        return List.of(work.jacocoXml(), work.jacocoHtml());
    }

    /** Under another name, which a search for reports will not find. */
    private Path aside(Path report) {
        return kept(report.getFileName() + ".old");
    }

    private static void move(Path from, Path to) {
        Disk.delete(to);
        try {
            Files.createDirectories(to.getParent());
            Files.move(from, to);
        } catch (IOException e) {
            throw MocklessException.io("move " + from + " to " + to, e);
        }
    }
}
