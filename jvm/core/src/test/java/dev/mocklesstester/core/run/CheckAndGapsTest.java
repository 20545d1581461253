package dev.mocklesstester.core.run;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.mocklesstester.core.BuildTool;
import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.RecordingConsole;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.Budget;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.WorkFolder;
import dev.mocklesstester.core.report.ResultFile;
import dev.mocklesstester.core.verify.Baseline;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What Java does around the engine's answers to {@code check} and {@code gaps}, which are written here by hand. */
class CheckAndGapsTest {
    private static final String CLEAN = "{format: 1, status: clean, tests: [{name: 'ATest#a', problems: []}]}";
    private static final String NO_TEST = "{format: 1, status: clean, tests: []}";
    private static final String PROBLEMS = "{format: 1, status: problems, notes: [late], tests: ["
            + "{name: 'BTest#b', problems: [{code: one}, {code: two}]}, {name: 'BTest#c', problems: []}]}";

    @TempDir
    Path top;

    private final List<WorkFolder> modules = new ArrayList<>();

    @Test
    void aFailedStepReplacesTheLastAnswerAndItsSarif() {
        WorkFolder work = checked(".", Map.of(), CLEAN);
        Runnable step = () -> {
            throw new MocklessException("Say \"no\" to {option:shard}.");
        };

        assertThrows(MocklessException.class, () -> ResultFile.CHECK.recording(BuildTool.GRADLE, step, work));

        assertEquals(
                json("{format: 1, status: error, error: 'Say \"no\" to -Pmockless.shard.', tests: []}"),
                whole("check.json"));
        assertFalse(Files.exists(work.root().resolve("check.sarif")));
    }

    @Test
    void anErrorHoldsNoSecretOfTheBuild() {
        System.setProperty("made.up.token", "s3cr3t-made-up-value");
        try {
            Runnable step = () -> {
                throw new MocklessException("The runner said s3cr3t-made-up-value");
            };
            assertThrows(MocklessException.class, () -> ResultFile.GAPS.recording(BuildTool.MAVEN, step, root()));
        } finally {
            System.clearProperty("made.up.token");
        }

        assertEquals(
                "The runner said [withheld]", whole("gaps.json").get("error").getAsString());
    }

    @Test
    void theAnswerOfTheOnlyModuleIsLeftAsItIs() {
        checked(".", Map.of(), PROBLEMS);

        finishCheck();

        assertEquals(json(PROBLEMS), whole("check.json"));
    }

    @Test
    void theWholeBuildHasEachModulesTestsAndOneSarifRun() {
        checked("b", Map.of(), PROBLEMS);
        checked(".", Map.of(), CLEAN);
        modules.add(new WorkFolder(top.resolve("c/target")));
        ResultFile.CHECK.skipped(modules.get(2), "No classes");

        finishCheck();

        JsonObject result = whole("check.json");
        assertEquals("problems", result.get("status").getAsString());
        assertEquals(List.of("BTest#b", "BTest#c", "ATest#a"), column(result.getAsJsonArray("tests"), "name"));
        assertEquals(List.of("b", "b", "."), column(result.getAsJsonArray("tests"), "module"));
        JsonArray parts = result.getAsJsonArray("modules");
        assertEquals(List.of("problems", "skipped", "clean"), column(parts, "status"));
        assertEquals(
                json("{status: problems, notes: [late], module: b, result: 'b/target/mocklesstester/check.json'}"),
                parts.get(0));
        assertEquals(
                json(
                        "{runs: [{tool: {driver: {rules: [{id: '.'}, {id: b}, {id: shared}]}},"
                                + " results: [{ruleId: b}, {ruleId: '.'}], automationDetails: {id: 'mocklesstester/check/'}}]}"),
                whole("check.sarif"));
    }

    @Test
    void oneModuleWithoutAnAnswerMakesTheWholeAnErrorWithoutSarif() {
        checked("a", Map.of(), PROBLEMS);
        modules.add(new WorkFolder(top.resolve("b/target")));

        finishCheck();

        assertEquals("error", whole("check.json").get("status").getAsString());
        assertTrue(whole("check.json").get("error").getAsString().startsWith("The build stopped before check"));
        assertFalse(Files.exists(root().root().resolve("check.sarif")));
    }

    @Test
    void failOnProblemsFailsAfterTheResultIsWrittenAndOnlyForItsModule() {
        checked("a", Map.of("failOnProblems", "true"), CLEAN);
        checked("b", Map.of(), PROBLEMS);
        finishCheck();
        checked("c", Map.of("failOnProblems", "true"), PROBLEMS);

        String message =
                assertThrows(MocklessException.class, this::finishCheck).getMessage();

        assertTrue(message.startsWith("sample has 1 test with problems.\n{option:failOnProblems} is set."), message);
        assertEquals("problems", whole("check.json").get("status").getAsString());
        assertEquals(5, whole("check.json").getAsJsonArray("tests").size());
    }

    @Test
    void testsThatMatchInNoModuleAreAnErrorAndNotACleanResult() {
        checked("a", Map.of("tests", "ATest"), NO_TEST);
        checked("b", Map.of("tests", "ATest"), NO_TEST);

        assertThrows(MocklessException.class, this::finishCheck);
        assertTrue(whole("check.json").get("error").getAsString().startsWith("-Dmockless.tests is 'ATest', which"));

        checked("c", Map.of("tests", "ATest"), CLEAN);
        finishCheck();
        assertEquals("clean", whole("check.json").get("status").getAsString());
    }

    @Test
    void aModuleWithoutTestsIsSkippedAndNeedsNoEngine() {
        Job job = new SampleBuild(top).job();

        Check.run(job, () -> new Budget(Instant.now(), () -> 1, Budget.untouched()));

        assertEquals(
                json("{format: 1, status: skipped, reason: 'Skipped, as sample has no tests', tests: []}"),
                whole("check.json"));
    }

    @Test
    void theBestGapsOfEachModuleComeFirst() {
        for (String name : List.of("a", "b")) {
            WorkFolder work = module(name, Map.of());
            Json.write(ResultFile.GAPS.in(work), json("{format: 1, status: gaps, gaps: [{id: best}, {id: next}]}"));
            Disk.writeText(work.root().resolve("gaps.txt"), "Gaps of " + name + "\n");
        }

        Gaps.finish(BuildTool.MAVEN, top, root(), modules, new RecordingConsole());

        JsonArray gaps = whole("gaps.json").getAsJsonArray("gaps");
        assertEquals(List.of("best", "best", "next", "next"), column(gaps, "id"));
        assertEquals(List.of("a", "b", "a", "b"), column(gaps, "module"));
        assertEquals(
                "== Module a\n\nGaps of a\n\n== Module b\n\nGaps of b\n",
                Disk.readText(root().root().resolve("gaps.txt")));
    }

    @Test
    void gapsNamesTheFailingTestsAndSaysWhenNoneWasRun() {
        SampleBuild build = new SampleBuild(top);
        build.addExistingTest("OldTest");
        build.outcome = (testClass, generated) -> SampleBuild.FAIL;

        assertEquals(json("{notes: [], failingExistingTests: ['OldTest#works']}"), gapsAfterBaseline(build));
        assertEquals(
                "Gaps\n1 existing test failed: OldTest#works. The lines that they reach count as covered.\n",
                Disk.readText(ResultFile.GAPS.companionIn(root())));

        build.options.put("ignoreExistingTests", "true");
        String note = gapsAfterBaseline(build).getAsJsonArray("notes").get(0).getAsString();
        assertTrue(note.matches("The existing tests were not run.* -Dmockless.ignoreExistingTests."), note);
        assertEquals("Gaps\n" + note + "\n", Disk.readText(ResultFile.GAPS.companionIn(root())));
    }

    private JsonObject gapsAfterBaseline(SampleBuild build) {
        Json.write(ResultFile.GAPS.in(root()), json("{notes: []}"));
        Disk.writeText(ResultFile.GAPS.companionIn(root()), "Gaps\n");
        Gaps.addWhatOnlyTheBuildKnows(build.job(), Baseline.measureCoverage(build.job(), build));
        return whole("gaps.json");
    }

    /** Adds a module with this answer, and a SARIF log with one result whose rule is named after the module. */
    private WorkFolder checked(String name, Map<String, String> options, String answer) {
        WorkFolder work = module(name, options);
        Json.write(ResultFile.CHECK.in(work), json(answer));
        Json.write(
                work.root().resolve("check.sarif"),
                json("{runs: [{tool: {driver: {rules: [{id: shared}, {id: '" + name + "'}]}}, results: [{ruleId: '"
                        + name + "'}]}]}"));
        return work;
    }

    private WorkFolder module(String name, Map<String, String> options) {
        SampleBuild build = new SampleBuild(top.resolve(name).normalize());
        build.options.putAll(options);
        Job job = build.job();
        job.saveFor("check");
        job.saveFor("gaps");
        modules.add(job.work());
        return job.work();
    }

    private void finishCheck() {
        Check.finish(BuildTool.MAVEN, top, root(), modules, new RecordingConsole());
    }

    private WorkFolder root() {
        return new WorkFolder(top.resolve("target"));
    }

    private JsonObject whole(String file) {
        return Json.read(root().root().resolve(file), JsonObject.class);
    }

    private static List<String> column(JsonArray rows, String field) {
        return rows.asList().stream()
                .map(row -> row.getAsJsonObject().get(field).getAsString())
                .collect(Collectors.toList());
    }

    private static JsonObject json(String lenient) {
        return JsonParser.parseString(lenient).getAsJsonObject();
    }
}
