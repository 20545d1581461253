package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.io.ClassFiles;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.Job;
import java.nio.file.Path;
import java.util.List;

/** The classes of the offered sources, apart from the other test classes, for the checks that read class files. */
public final class OfferedClasses {
    private OfferedClasses() {}

    /** Leaves nothing else in {@code folder}, and returns it. */
    public static Path copyTo(Job job, Path folder) {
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
