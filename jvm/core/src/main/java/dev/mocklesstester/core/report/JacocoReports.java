package dev.mocklesstester.core.report;

import com.google.gson.JsonObject;
import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.io.Digest;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.WorkFolder;
import dev.mocklesstester.core.project.ProjectModel;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jacoco.report.DirectorySourceFileLocator;
import org.jacoco.report.FileMultiReportOutput;
import org.jacoco.report.IReportVisitor;
import org.jacoco.report.MultiReportVisitor;
import org.jacoco.report.MultiSourceFileLocator;
import org.jacoco.report.html.HTMLFormatter;
import org.jacoco.report.xml.XMLFormatter;

/** Writes JaCoCo's own XML and HTML reports. */
final class JacocoReports {
    private static final int TAB_WIDTH = 4;

    private JacocoReports() {}

    /** Writes the reports, or restores the last run's if they would come out the same. */
    static void write(Job job, Coverage coverage) {
        ProjectModel project = job.project();
        Digest digest = new Digest().add(coverage.fingerprint()).add(project.name + project.encoding);
        for (String path : coverage.sourcePaths()) {
            project.sourceRoots.forEach(root -> digest.addClasspathEntry(root.resolve(path), file -> true));
        }
        String inputs = digest.hex();
        ReportFiles files = new ReportFiles(job.work());
        Path cache = files.cached("jacoco.report-part");
        if (CachedResult.load(job, cache, inputs).isPresent() && files.restoreJacoco()) {
            return;
        }
        Disk.delete(cache);
        files.deleteJacoco();
        format(coverage, project, job.work());
        CachedResult.save(cache, inputs, new JsonObject());
    }

    private static void format(Coverage coverage, ProjectModel project, WorkFolder work) {
        MultiSourceFileLocator sources = new MultiSourceFileLocator(TAB_WIDTH);
        for (Path root : project.sourceRoots) {
            sources.add(new DirectorySourceFileLocator(root.toFile(), project.encoding, TAB_WIDTH));
        }
        try (OutputStream xml = new BufferedOutputStream(Files.newOutputStream(work.jacocoXml()))) {
            IReportVisitor visitor = new MultiReportVisitor(List.of(
                    new XMLFormatter().createVisitor(xml),
                    new HTMLFormatter()
                            .createVisitor(
                                    new FileMultiReportOutput(work.jacocoHtml().toFile()))));
            visitor.visitInfo(
                    coverage.data.getSessionInfoStore().getInfos(),
                    coverage.data.getExecutionDataStore().getContents());
            visitor.visitBundle(coverage.bundle(project.name), sources);
            visitor.visitEnd();
        } catch (IOException e) {
            throw MocklessException.io("write the coverage reports in " + work.root(), e);
        }
    }
}
