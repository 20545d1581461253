package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.engine.ChangeSet.Change;
import dev.mocklesstester.core.engine.ChangeSet.Edit;
import dev.mocklesstester.core.engine.ChangeSet.Need;
import dev.mocklesstester.core.io.ClassFiles;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.Job;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Offers the staged files to the build's tools, as copies in {@code verifySources} that stand in for the tests. */
public final class OfferedFiles {
    private OfferedFiles() {}

    /** Offers the new texts as they would be written, for the formatter and the style checks. */
    static void offerToChecks(Job job, List<Change> changes) {
        Disk.emptyFolder(job.work().verifySources());
        for (Change change : changes) {
            for (Edit source : change.sources()) {
                Path offered = job.offeredSources().resolve(source.path);
                Disk.copy(source.staged, offered);
                // Copy package-info.java too: Checkstyle may require it, and null checks read its annotations.
                Path packageInfo = source.file.resolveSibling("package-info.java");
                if (Files.exists(packageInfo)) {
                    Disk.copy(packageInfo, offered.resolveSibling("package-info.java"));
                }
            }
        }
    }

    /** Offers each file without members known to be broken or unsafe, and with the other sources that it needs. */
    static void offerToCompiler(Job job, List<Change> changes) {
        offerToChecks(job, changes);
        for (Change change : changes) {
            if (change.runnable != null) {
                Disk.copy(change.runnable, job.offeredSources().resolve(change.path));
            }
            for (Need need : change.needs) {
                if (need.text != null) {
                    Disk.copy(need.text, job.offeredSources().resolve(need.path));
                }
            }
        }
    }

    /** Leaves only the classes of the offered sources in {@code folder}, for the checks that read class files. */
    public static Path copyClassesTo(Job job, Path folder) {
        Disk.emptyFolder(folder);
        List<Path> sources = Disk.filesBelow(job.offeredSources());
        ClassFiles.in(List.of(job.work().verifyClasses())).forEach((name, file) -> {
            if (sources.contains(Path.of(ClassFiles.topLevel(name).replace('.', '/') + ".java"))) {
                Disk.copy(file, folder.resolve(ClassFiles.fileOf(name)));
            }
        });
        return folder;
    }
}
