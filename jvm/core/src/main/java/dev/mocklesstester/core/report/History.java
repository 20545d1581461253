package dev.mocklesstester.core.report;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.io.Digest;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.io.Store;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.options.Option;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The totals of the runs so far, oldest first. They are kept in the state folder for the report's chart. */
final class History {
    private static final Store<History> STORE = Store.ofRecord("history", 2, History.class);
    private static final int MOST_RUNS = 400;

    private List<Run> runs = new ArrayList<>();

    /** Adds this run to the module's history. A problem with the stored file costs only a note in the report. */
    static History ofModule(Job job, Report report) {
        return extend(job, job.moduleId(), report.module, List.of(report), report.notes::add);
    }

    /** Adds this run to the history of exactly these modules, since sums over other modules would not compare. */
    static History ofBuild(Job first, List<Job> jobs, List<Report> reports) {
        Digest ids = new Digest();
        jobs.stream().map(Job::moduleId).sorted().forEach(ids::add);
        String oldName =
                reports.stream().map(report -> "\n" + report.module).sorted().collect(Collectors.joining());
        return extend(first, "build-" + ids.hex(), oldName, reports, first.console()::warn);
    }

    /** @param oldName what release 0.1.0 called this history */
    private static History extend(Job job, String id, String oldName, List<Report> modules, Consumer<String> warn) {
        Path file = job.stateDir().resolve("history").resolve(id + ".history");
        Path oldFile = file.resolveSibling(
                Digest.of(oldName.getBytes(StandardCharsets.UTF_8)).substring(0, 16) + ".json");
        boolean migrates = Files.exists(oldFile) && !Files.exists(file);
        History history = (migrates ? readFirstFormat(oldFile, warn) : STORE.load(file, warn)).orElseGet(History::new);
        history.runs.add(new Run(modules));
        history.runs.subList(0, Math.max(0, history.runs.size() - MOST_RUNS)).clear();
        // A shard has only part of the totals, so it stores nothing. The aggregate goal stores the whole run.
        if (job.options().find(Option.SHARD).isEmpty()) {
            try {
                STORE.save(file, history);
                if (migrates) {
                    Disk.delete(oldFile);
                }
            } catch (MocklessException e) {
                warn.accept("This run is not added to the history: " + e.getMessage());
            }
        }
        return history;
    }

    /** Reads a history of release 0.1.0. That is plain JSON with no checksum, so each run is checked for gaps. */
    private static Optional<History> readFirstFormat(Path file, Consumer<String> warn) {
        try {
            History history = Json.read(file, History.class);
            if (history.runs != null && history.runs.stream().allMatch(History::isWhole)) {
                return Optional.of(history);
            }
        } catch (MocklessException notJson) {
            // The file is set aside below, like one with missing parts.
        }
        warn.accept(Store.setAsideDamaged(file));
        return Optional.empty();
    }

    private static boolean isWhole(Run run) {
        return run != null
                && run.time != null
                && Stream.of(run.before, run.after)
                        .allMatch(figures -> figures != null && figures.line != null && figures.branch != null);
    }

    private static final class Run extends Totals {
        final String time = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();

        Run(List<Report> modules) {
            super(modules);
        }
    }
}
