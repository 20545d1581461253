package dev.mocklesstester.core.run;

import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.run.Generation.Source;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;

/** Takes over what the project's formatter made of the staged files, so that the build verifies those bytes. */
final class Formatting {
    private Formatting() {}

    static void adopt(Job job) {
        Generation.read(job.work()).stagedFiles().stream()
                .flatMap(file -> file.withShared().stream())
                .forEach(file -> adopt(job, file));
    }

    private static void adopt(Job job, Source file) {
        Path formatted = job.work().verifySources().resolve(file.path);
        Path earlier = job.outputDir().resolve(file.path);
        if (Files.exists(formatted) && (!Files.exists(earlier) || onlyAdds(text(earlier), text(formatted)))) {
            Disk.copy(formatted, job.work().staged().resolve(file.path));
        }
    }

    /** Whether every line is still there. Otherwise the formatter has changed what a person may have written. */
    static boolean onlyAdds(String before, String after) {
        Iterator<String> rest = after.lines().iterator();
        return before.lines()
                .filter(line -> !line.matches(" \\*( \\p{XDigit}{12})+"))
                .allMatch(line -> {
                    while (rest.hasNext()) {
                        if (rest.next().equals(line)) {
                            return true;
                        }
                    }
                    return false;
                });
    }

    private static String text(Path file) {
        return new String(Disk.read(file), StandardCharsets.ISO_8859_1);
    }
}
