package dev.mocklesstester.core.report;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.mocklesstester.core.BuildTool;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.StateFolder;
import dev.mocklesstester.core.run.SampleBuild;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Release 0.1.0 wrote these files for a build with the one module {@code cart}, in a whole run and then in a shard. */
class LastReleaseTest {
    private static final Path RELEASED = Path.of("src/test/resources/release-0.1.0");
    private static final String MODULE_HISTORY = "history/1c42ddc0285b9c25.json";
    private static final String BUILD_HISTORY = "history/f43cb6d7d2a3c1a8.json";

    private final Report report = Json.read(RELEASED.resolve("report.json"), Report.class);
    private SampleBuild build;
    private Job job;

    @BeforeEach
    void copyTheStateFolder(@TempDir Path root) {
        build = new SampleBuild(root);
        job = build.job();
        Path state = RELEASED.resolve("state");
        Disk.filesBelow(state)
                .forEach(file -> Disk.copy(state.resolve(file), job.stateDir().resolve(file)));
    }

    @Test
    void itsReportOpensWithEveryField() throws IOException {
        Markdown.write(build.root.resolve("summary.md"), BuildTool.MAVEN, List.of(report));

        JsonObject released = Json.read(RELEASED.resolve("report.json"), JsonObject.class);
        ReportFormatTest.assertHolds(released, Json.GSON.toJsonTree(report), "report");
        String summary = Files.readString(build.root.resolve("summary.md"));
        assertTrue(summary.contains("3 new tests for 1 class") && summary.contains("`shop.Cart#equals:11`"), summary);
    }

    @Test
    void itsStateFolderLosesAllButTheHistory() {
        StateFolder.open(job.stateDir(), build.console);

        assertEquals(
                Stream.of(".gitignore", "format", MODULE_HISTORY, BUILD_HISTORY)
                        .map(Path::of)
                        .sorted()
                        .collect(Collectors.toList()),
                Disk.filesBelow(job.stateDir()));
        assertTrue(build.console.text().startsWith("Discarded the stored results"), build.console::text);
    }

    @Test
    void theHistoriesOfItsModuleAndItsBuildGoOn() {
        StateFolder.open(job.stateDir(), build.console);

        assertGoesOn(MODULE_HISTORY, () -> History.ofModule(job, report));
        assertGoesOn(BUILD_HISTORY, () -> History.ofBuild(job, List.of(job), List.of(report)));
    }

    @Test
    void aShardLeavesItsHistoryToAggregate() {
        build.options.put("shard", "1/2");

        History.ofModule(build.job(), report);

        assertEquals(2, runsOf(History.ofModule(job, report)).size());
    }

    @Test
    void aHistoryWithMissingPartsIsSetAside() throws IOException {
        String damaged = "{\"formatVersion\": 1, \"runs\": [{}]}";
        Files.writeString(job.stateDir().resolve(MODULE_HISTORY), damaged);

        assertEquals(1, runsOf(History.ofModule(job, report)).size());
        assertEquals(damaged, Files.readString(job.stateDir().resolve(MODULE_HISTORY + ".damaged")));
        assertTrue(report.notes.toString().contains("is damaged"));
    }

    private void assertGoesOn(String oldFile, Supplier<History> addRun) {
        JsonObject released = Json.read(RELEASED.resolve("state").resolve(oldFile), JsonObject.class);

        addRun.get();
        JsonArray runs = runsOf(addRun.get());

        assertEquals(3, runs.size());
        assertEquals(released.getAsJsonArray("runs").get(0), runs.get(0));
        assertTrue(Files.notExists(job.stateDir().resolve(oldFile)));
    }

    private static JsonArray runsOf(History history) {
        return Json.GSON.toJsonTree(history).getAsJsonObject().getAsJsonArray("runs");
    }
}
