package dev.mocklesstester.core.run;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.engine.ChangeSet.Change;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.io.Store;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.WorkFolder;
import dev.mocklesstester.core.report.BuildReport;
import dev.mocklesstester.core.report.MarkdownText;
import dev.mocklesstester.core.report.Patch;
import dev.mocklesstester.core.report.ReportFiles;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NightlyReportsTest {
    @TempDir
    Path root;

    @Test
    void missedThresholdsAndOpenFindingsFailOnlyAfterAllIsWritten() throws Exception {
        SampleBuild build = ReportSample.in(root);
        build.options.putAll(
                Map.of("minLine", "80", "minBranch", "100", "minMutation", "66.67", "failOnFindings", "true"));
        build.generate();

        String message =
                assertThrows(MocklessException.class, () -> finish(build)).getMessage();

        assertEquals(
                List.of(
                        "sample: 2 of 3 mutants are killed, which is 66.66% and below -Dmockless.minMutation=66.67."
                                + " Add tests for what the report shows as missed, or lower the threshold.",
                        "sample: -Dmockless.failOnFindings is set, and there is 1 finding: Sign#main:3."
                                + " Fix the code, or suppress each finding.",
                        "The tests and the reports are complete; see target/mocklesstester/index.html"),
                List.of(message.split("\n")));
        assertTrue(Files.exists(root.resolve("test/SignMocklessTest.java")));
        assertEquals(
                JsonParser.parseString("{option: minLine, minimum: 80, actual: 80, met: true}"),
                build.report().getAsJsonArray("thresholds").get(0));
        assertTrue(build.console.text().contains("Sign#main:3 breaks Object.equals [open-1]"), build.console::text);
        assertFalse(build.console.text().contains("hidden-2"));
        String summary = Files.readString(root.resolve("target/mocklesstester/summary.md"));
        for (String part : List.of(
                "## MocklessTester: 1 new test for 1 class\n",
                "- **Failed** in `sample`: 2 of 3 mutants",
                "| `Sign` | 1 | 60% → **80%** | 50% → **100%** | 33% → **66%** |\n",
                "- `Sign#main:3` breaks `Object.equals`: rule",
                "1 suppressed finding",
                "The model took 1,234 tokens, at a cost of 0.2500.")) {
            assertTrue(summary.contains(part), summary);
        }
        String outsideCode = summary.replaceAll("(`+)(?!`).*?(?<!`)\\1(?!`)", "");
        assertFalse(outsideCode.matches("(?s).*[<@\\[].*"), outsideCode);
    }

    @Test
    void markupInMarkdownStaysInsideCodeSpans() {
        assertEquals(
                "Ask `@ada` about `#1`, `` `a` `` `www.x.org`.",
                MarkdownText.prose("Ask @ada about #1,\n`a` www.x.org."));
    }

    @Test
    void gitAppliesAPatchToTheByte() throws Exception {
        Map<String, List<String>> files = Map.of(
                "a b/New.java", List.of("", "caf\u00e9\r\nno end"),
                "Changed.java",
                        List.of(
                                "1\r\n2\r\n3\r\n4\r\n5\r\n\u00e9\r\nend",
                                "0\r\n1\r\n2\r\n3\r\n4\r\n5\r\n\u00e9\r\nend\r\nmore"),
                "Gone.java", List.of("-- x\n", ""));
        List<Change> changes = new ArrayList<>();
        files.forEach((name, texts) -> {
            List<Path> sides = List.of(
                    root.resolve("tree").resolve(name), root.resolve("new").resolve(name));
            for (int side = 0; side < 2; side++) {
                if (!texts.get(side).isEmpty()) {
                    Disk.writeAtomically(sides.get(side), texts.get(side).getBytes(StandardCharsets.ISO_8859_1));
                }
            }
            Change change = new Change();
            change.file = sides.get(0);
            change.staged = texts.get(1).isEmpty() ? null : sides.get(1);
            changes.add(change);
        });
        Patch.write(root.resolve("tests.patch"), root.resolve("tree"), changes);

        Process git = new ProcessBuilder("git", "-c", "core.autocrlf=false", "apply", "../tests.patch")
                .directory(root.resolve("tree").toFile())
                .redirectErrorStream(true)
                .start();

        String output = new String(git.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertEquals(0, git.waitFor(), output);
        assertEquals(Disk.filesBelow(root.resolve("new")), Disk.filesBelow(root.resolve("tree")));
        for (Path file : Disk.filesBelow(root.resolve("new"))) {
            assertArrayEquals(
                    Disk.read(root.resolve("new").resolve(file)),
                    Disk.read(root.resolve("tree").resolve(file)));
        }
    }

    @Test
    void historyGrowsIsSetAsideWhenDamagedAndIsLeftToANewerVersion() throws Exception {
        SampleBuild build = new SampleBuild(root);
        build.generate();
        build.generate();
        Path folder = root.resolve(".mocklesstester/history");
        Path file = folder.resolve(Disk.filesBelow(folder).get(0));
        assertEquals(2, runsIn(file).size());

        String damaged = "mocklesstester history 2\n{}";
        Files.writeString(file, damaged);
        build.generate();
        assertEquals(1, runsIn(file).size());
        assertEquals(damaged, Files.readString(Path.of(file + ".damaged")));
        assertTrue(build.console.text().contains("is damaged, so it starts afresh"));

        String newer = "mocklesstester history 3\n";
        Files.writeString(file, newer);
        build.generate();
        assertEquals(newer, Files.readString(file));
        assertTrue(build.console.text().contains("is from a newer MocklessTester"));
    }

    @Test
    void jacocosReportsAreWrittenAgainOnlyWhenTheyWouldDiffer() throws Exception {
        SampleBuild build = ReportSample.in(root);
        build.options.put("dryRun", "true");
        build.generate();
        WorkFolder work = build.job().work();
        Files.writeString(work.jacocoXml(), "the first");

        ReportFiles.clear(work);
        assertFalse(Files.exists(work.jacocoXml()));
        build.generate();
        assertEquals("the first", Files.readString(work.jacocoXml()));

        ReportFiles.clear(work);
        build.classes.remove(0);
        build.changes.clear();
        build.generate();
        assertNotEquals("the first", Files.readString(work.jacocoXml()));
    }

    static JsonArray runsIn(Path history) {
        return Store.ofRecord("history", 2, JsonObject.class)
                .load(history, Assertions::fail)
                .orElseThrow()
                .getAsJsonArray("runs");
    }

    private void finish(SampleBuild build) {
        Job job = build.job();
        job.save();
        BuildReport.finish(root, job.work(), List.of(job.work()), build.console);
    }
}
