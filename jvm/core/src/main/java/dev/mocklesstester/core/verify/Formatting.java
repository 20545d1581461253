package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.engine.ChangeSet.Change;
import dev.mocklesstester.core.engine.ChangeSet.Edit;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.Job;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/** Copies the formatter's output back over the staged files, unless it has changed a hand-written line. */
final class Formatting {
    private Formatting() {}

    static void adopt(Job job, Verdicts verdicts) {
        verdicts.unformatted.clear();
        for (Change change : verdicts.candidates()) {
            verdicts.of(change).isAmended = false;
            adopt(job, verdicts, change, change.keptLines);
            for (Edit fake : change.fakes) {
                // A fake that is in the source tree already is staged only to be compiled against.
                if (fake.replaces == null) {
                    adopt(job, verdicts, fake, List.of());
                }
            }
        }
    }

    private static void adopt(Job job, Verdicts verdicts, Edit source, List<String> keptLines) {
        Path formatted = job.offeredSources().resolve(source.path);
        if (!Files.exists(formatted) || Arrays.equals(Disk.read(formatted), Disk.read(source.staged))) {
            return;
        }
        String text = job.readSource(formatted);
        if (hasInOrder(text.replaceFirst("^\\x{FEFF}", ""), keptLines)) {
            Disk.copy(formatted, source.staged);
        } else {
            verdicts.unformatted.add(source.path);
        }
    }

    private static boolean hasInOrder(String text, List<String> lines) {
        int found = 0;
        for (Iterator<String> rest = text.lines().iterator(); rest.hasNext() && found < lines.size(); ) {
            if (rest.next().equals(lines.get(found))) {
                found++;
            }
        }
        return found == lines.size();
    }
}
