package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.engine.ChangeSet.Action;
import dev.mocklesstester.core.engine.ChangeSet.Change;
import dev.mocklesstester.core.engine.ChangeSet.Edit;
import dev.mocklesstester.core.io.Digest;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.Skip;
import dev.mocklesstester.core.job.SkipCode;
import dev.mocklesstester.core.options.Option;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Objects;

/** Applies the verified changes. This is the only code that writes, moves or deletes in the user's source tree. */
public final class Apply {
    private Apply() {}

    /** Withholds each change whose files somebody has edited meanwhile, and applies the rest unless it is a dry run. */
    public static void run(Job job, Verdicts verdicts) {
        // The copied test classes include resources that git ignores, and CI may upload the work folder.
        Disk.delete(job.work().verifyClasses());
        for (Change change : verdicts.changes()) {
            verdicts.objectionTo(change).ifPresent(why -> verdicts.withhold(change, why));
            for (Edit edit : change.edits()) {
                if (hasChanged(edit)) {
                    verdicts.withhold(change, changed(job, edit.file));
                }
            }
            if (change.movesTo != null && Files.exists(change.movesTo, LinkOption.NOFOLLOW_LINKS)) {
                verdicts.withhold(change, changed(job, change.movesTo));
            }
        }
        verdicts.save();
        if (!job.options().get(Option.DRY_RUN)) {
            verdicts.verified().forEach(change -> apply(job, change));
        }
    }

    private static void apply(Job job, Change change) {
        if (change.action == Action.DELETE || change.movesTo != null) {
            deleteOldClass(job, change);
        }
        for (Edit edit : change.edits()) {
            if (edit.staged == null) {
                Disk.delete(edit.file);
            } else {
                Disk.writeAtomically(
                        edit.file, Disk.read(edit.staged), job.work().root());
            }
        }
        // The file is written before it moves, so that it keeps its mode and is never in two places.
        if (change.movesTo != null) {
            Disk.move(change.file, change.movesTo);
        }
    }

    /** A file that already holds its new text does not count as changed, since writing it loses nothing. */
    private static boolean hasChanged(Edit edit) {
        String current = Files.exists(edit.file) ? Digest.of(Disk.read(edit.file)) : null;
        boolean hasNewText =
                edit.staged != null && Digest.of(Disk.read(edit.staged)).equals(current);
        return !Objects.equals(current, edit.replaces) && !hasNewText;
    }

    /** Deletes the compiled class. With no test source left, Maven would keep it, and Surefire would run it. */
    private static void deleteOldClass(Job job, Change change) {
        Path classFile = change.path.resolveSibling(Violation.simpleNameOf(change.file) + ".class");
        job.project().testClassDirs.forEach(folder -> Disk.delete(folder.resolve(classFile)));
    }

    private static Skip changed(Job job, Path file) {
        return new Skip(
                SkipCode.DESTINATION_CHANGED,
                job.display(file) + " changed during the run.",
                "Run again; your edits will be kept.");
    }
}
