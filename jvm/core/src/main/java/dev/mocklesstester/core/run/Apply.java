package dev.mocklesstester.core.run;

import dev.mocklesstester.core.io.Digest;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.options.Option;
import dev.mocklesstester.core.run.Generation.StagedFile;
import dev.mocklesstester.core.verify.Verdicts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** The only code that writes to the user's source tree. */
final class Apply {
    private Apply() {}

    static void run(Job job, Verdicts verdicts) {
        for (StagedFile file : Generation.read(job.work()).stagedFiles()) {
            if (verdicts.objectionTo(file).isPresent()) {
                continue;
            }
            Path destination = job.outputDir().resolve(file.path);
            String current = Files.exists(destination) ? Digest.of(Disk.read(destination)) : null;
            if (!Objects.equals(current, file.replaces)) {
                verdicts.withhold(
                        file,
                        new Skip(
                                "destination-changed",
                                job.display(destination) + " changed while the tests were being generated.",
                                "Run again; your edits will be kept."));
            } else if (!job.options().get(Option.DRY_RUN)) {
                Disk.writeAtomically(destination, Disk.read(job.work().staged().resolve(file.path)));
            }
        }
    }
}
