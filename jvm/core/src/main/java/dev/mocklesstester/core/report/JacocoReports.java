package dev.mocklesstester.core.report;

import com.google.gson.JsonObject;
import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.io.Digest;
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

/** JaCoCo's own XML and HTML. */
final class JacocoReports {
    private static final int TAB_WIDTH = 4;

    private JacocoReports() {}

    /** Takes back the last run's if they would come out the same. */
    static void write(Coverage coverage, ProjectModel project, WorkFolder work) {
        Digest inputs = new Digest().add(coverage.fingerprint()).add(project.name + project.encoding);
        for (String path : coverage.sourcePaths()) {
            project.sourceRoots.forEach(root -> inputs.addClasspathEntry(root.resolve(path), file -> true));
        }
        ReportFiles files = new ReportFiles(work);
        Memo memo = new Memo(files.kept("jacoco.json"), inputs.hex());
        if (memo.recall().isPresent() && files.takeBackJacoco()) {
            return;
        }
        memo.forget();
        files.dropJacoco();
        format(coverage, project, work);
        memo.keep(new JsonObject());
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
