package dev.mocklesstester.core.report;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.io.Digest;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.options.Option;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The figures of the runs so far, oldest first, as the state folder keeps them. */
final class History {
    private static final int FORMAT = 1;
    private static final int MOST_RUNS = 400;

    private int formatVersion = FORMAT;
    private List<Run> runs = new ArrayList<>();

    /** The stored history of a module or a build, with this run added. What goes wrong with it costs only a note. */
    static History extend(Job job, String name, List<Report> modules, List<String> notes) {
        String hash = Digest.of(name.getBytes(StandardCharsets.UTF_8)).substring(0, 16);
        Path file = job.stateDir().resolve("history").resolve(hash + ".json");
        History history = new History();
        boolean isKept = job.options().find(Option.SHARD).isEmpty();
        try {
            history = read(file, notes);
        } catch (MocklessException e) {
            notes.add(e.getMessage());
            isKept = false;
        }
        history.runs.add(new Run(modules));
        history.runs.subList(0, Math.max(0, history.runs.size() - MOST_RUNS)).clear();
        if (isKept) {
            Json.write(file, history);
        }
        return history;
    }

    private static History read(Path file, List<String> notes) {
        if (!Files.exists(file)) {
            return new History();
        }
        byte[] bytes = Disk.read(file);
        try {
            JsonObject json = Json.GSON.fromJson(new String(bytes, StandardCharsets.UTF_8), JsonObject.class);
            Version version = Json.GSON.fromJson(json, Version.class);
            if (version != null && version.formatVersion > FORMAT) {
                throw new MocklessException("The history in " + file + " is from a newer version of MocklessTester, so"
                        + " it is neither shown nor added to. Upgrade, or delete it.");
            }
            History history = Json.GSON.fromJson(json, History.class);
            if (version == null || version.formatVersion != FORMAT || !history.isWhole()) {
                throw new JsonParseException("parts are missing");
            }
            return history;
        } catch (JsonParseException damaged) {
            Path aside = file.resolveSibling(file.getFileName() + ".damaged");
            Disk.writeAtomically(aside, bytes);
            notes.add("The history of coverage was damaged, and starts afresh. The old one is " + aside + ".");
            return new History();
        }
    }

    private boolean isWhole() {
        return runs != null && runs.stream().allMatch(run -> run != null && run.time != null && hasFigures(run));
    }

    private static boolean hasFigures(Run run) {
        return Stream.of(run.before, run.after)
                .allMatch(figures -> figures != null && figures.line != null && figures.branch != null);
    }

    private static final class Version {
        int formatVersion;
    }

    private static final class Run extends Totals {
        final String time = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();

        Run(List<Report> modules) {
            super(modules);
        }
    }
}
