package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.engine.Generation.Source;
import dev.mocklesstester.core.engine.Generation.StagedFile;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.Job;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;

/** Takes over what the project's formatter made of the staged files, so that the build verifies those bytes. */
public final class Formatting {
    /** The marker's text up to its last hash. A formatter may wrap it anew, as spring-javaformat does. */
    private static final Pattern MARKER =
            Pattern.compile("mocklesstester[\\s*/]+format[^.]{1,40}\\.[^.]{1,120}\\.(?:[\\s*/]++\\p{XDigit}{12}\\b)*+");

    private Formatting() {}

    public static void adopt(Job job) {
        List<String> refused = new ArrayList<>();
        for (StagedFile file : Verdicts.read(job.work()).candidates(job.work())) {
            for (Source source : file.withShared()) {
                // A fake that is in the source tree already is staged only to be compiled against.
                if ((source == file || source.replaces == null) && !adopt(job, source)) {
                    refused.add(source.path.toString());
                }
            }
        }
        noteRefused(job, refused);
    }

    public static void noteRefused(Job job, List<String> refused) {
        Disk.writeAtomically(refusals(job), String.join("\n", refused).getBytes(StandardCharsets.UTF_8));
    }

    /** The staged files that were left unformatted, since the formatter would have changed lines that they had before. */
    public static List<String> refusedIn(Job job) {
        if (!Files.exists(refusals(job))) {
            return List.of();
        }
        List<String> paths = new ArrayList<>();
        new String(Disk.read(refusals(job)), StandardCharsets.UTF_8).lines().forEach(paths::add);
        return paths;
    }

    private static boolean adopt(Job job, Source file) {
        Path formatted = job.offeredSources().resolve(file.path);
        Path staged = job.work().staged().resolve(file.path);
        Path earlier = job.outputDir().resolve(file.path);
        if (!Files.exists(formatted) || text(formatted).equals(text(staged))) {
            return true;
        }
        if (Files.exists(earlier) && !onlyAdds(text(earlier), text(formatted))) {
            return false;
        }
        Disk.copy(formatted, staged);
        return true;
    }

    /** Whether every line is still there. Otherwise the formatter has changed what a person may have written. */
    static boolean onlyAdds(String before, String after) {
        Iterator<String> rest = withoutMarker(after).lines().iterator();
        return withoutMarker(before).lines().allMatch(line -> {
            while (rest.hasNext()) {
                if (rest.next().equals(line)) {
                    return true;
                }
            }
            return false;
        });
    }

    private static String withoutMarker(String source) {
        return MARKER.matcher(source).replaceFirst("");
    }

    private static Path refusals(Job job) {
        return job.work().verify().resolve("unformatted.txt");
    }

    private static String text(Path file) {
        return new String(Disk.read(file), StandardCharsets.ISO_8859_1);
    }
}
