package dev.mocklesstester.core.run;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.project.TestJvm;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ModelRunTest {
    private SampleBuild build;

    @BeforeEach
    void configureAModel(@TempDir Path root) {
        build = new SampleBuild(root);
        build.options.putAll(Map.of("llm.provider", "command", "llm.command", "ask"));
    }

    @Test
    void theModelsFiguresAndDisagreementsReachTheReportAndTheSummary() {
        JsonElement usage = JsonParser.parseString("{provider: command, calls: 3, cachedCalls: 2, inputTokens: 12000,"
                + " outputTokens: 900, estimated: true, cost: 0.25}");
        JsonElement loop = JsonParser.parseString(
                "{iterations: 2, testsWritten: 5, passedAtOnce: 3, passed: 4,"
                        + " kept: 1, disagreements: [{test: works, kept: true, expression: 'cart.size()', expected: '{option:', actual: '3'}]}");
        build.stage("Cart");
        build.classes.get(0).put("llm", loop);
        build.engineFields.put("llm", usage);

        build.generate();

        assertHasFields(usage, build.report().get("llm"));
        assertHasFields(
                loop,
                build.report()
                        .getAsJsonArray("classes")
                        .get(0)
                        .getAsJsonObject()
                        .get("llm"));
        List<String> expected = List.of(
                "Model command: 3 calls, 2 more from the cache, 12,000 tokens in and 900 out (estimated), cost 0.2500",
                "  It wrote 5 tests in 2 iterations: 3 passed at once, 1 after repair, 1 kept",
                "  Prompts and replies: target/mocklesstester/llm",
                "WARNING The model expected other values than the code gave. Each may be a bug in the code:",
                "WARNING   Cart, works: cart.size() is 3, not {option:");
        assertTrue(Collections.indexOfSubList(build.console.lines, expected) >= 0, build.console.lines::toString);
    }

    @Test
    void aMissingKeyOrPromptFolderStopsTheRunAtOnce() {
        build.options.put("llm.promptDir", "nowhere");
        assertTrue(refusal().contains("nowhere, which is not a folder"));
        build.options.put("llm.apiKeyEnv", "MOCKLESS_UNSET");
        assertTrue(refusal().contains("names MOCKLESS_UNSET, which is not set"));
        build.options.put("llm.apiKeyEnv", "gsk_pastedByMistake");
        assertFalse(refusal().contains("pastedByMistake"));
    }

    @Test
    void aKeyThatTheBuildGivesItsTestsIsWithheld() {
        TestJvm jvm = new TestJvm();
        jvm.args = List.of("-ea", "-Dkey=made-up-key-0123456789");
        jvm.environment.put("KEY", "made-up-key-0123456789");
        jvm.systemProperties.put("profile", "test-db");

        jvm.withhold("made-up-key-0123456789");
        jvm.withhold("test");

        assertEquals(List.of("-ea", "-Dkey=withheld"), jvm.args);
        assertEquals(Map.of("KEY", "withheld"), jvm.environment);
        assertEquals(Map.of("profile", "test-db"), jvm.systemProperties);
    }

    private static void assertHasFields(JsonElement expected, JsonElement actual) {
        actual.getAsJsonObject().keySet().retainAll(expected.getAsJsonObject().keySet());
        assertEquals(expected, actual);
    }

    private String refusal() {
        return assertThrows(MocklessException.class, () -> Steps.prepare(build.job()))
                .getMessage();
    }
}
