package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.engine.Generation;
import dev.mocklesstester.core.engine.Generation.Source;
import dev.mocklesstester.core.engine.Generation.StagedFile;
import dev.mocklesstester.core.io.Digest;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.Skip;
import dev.mocklesstester.core.job.SkipCode;
import dev.mocklesstester.core.options.Option;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** The only code that writes to the user's source tree. */
public final class Apply {
    private Apply() {}

    public static void run(Job job, Verdicts verdicts) {
        List<StagedFile> files = Generation.read(job.work()).stagedFiles().stream()
                .filter(file -> verdicts.objectionTo(file).isEmpty())
                .collect(Collectors.toList());
        boolean writes = !files.isEmpty() && !job.options().get(Option.DRY_RUN);
        List<StagedFile> written = new ArrayList<>();
        for (StagedFile file : files) {
            file.withShared().stream()
                    .filter(source -> hasChanged(job, source))
                    .findFirst()
                    .ifPresent(source -> verdicts.withhold(file, changed(job, source)));
            if (writes && verdicts.objectionTo(file).isEmpty()) {
                file.withShared().forEach(source -> write(job, source));
                written.add(file);
            }
        }
        Baseline.carryOver(job, written, verdicts);
    }

    private static void write(Job job, Source source) {
        Disk.writeAtomically(
                destination(job, source), staged(job, source), job.work().root());
    }

    /** A fake that an earlier test file has brought along is as it should be. */
    private static boolean hasChanged(Job job, Source source) {
        Path destination = destination(job, source);
        String current = Files.exists(destination) ? Digest.of(Disk.read(destination)) : null;
        return !Objects.equals(current, source.replaces)
                && !Digest.of(staged(job, source)).equals(current);
    }

    private static Skip changed(Job job, Source source) {
        return new Skip(
                SkipCode.DESTINATION_CHANGED,
                job.display(destination(job, source)) + " changed while the tests were being generated.",
                "Run again; your edits will be kept.");
    }

    private static Path destination(Job job, Source source) {
        return job.outputDir().resolve(source.path);
    }

    private static byte[] staged(Job job, Source source) {
        return Disk.read(job.work().staged().resolve(source.path));
    }
}
