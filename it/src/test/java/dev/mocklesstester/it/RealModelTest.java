package dev.mocklesstester.it;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class RealModelTest {
    @Test
    void aUselessModelLeavesAGreenBuildAndTrueTokenCounts(@TempDir Path temp) throws IOException {
        Project project = Project.copy("shop", temp);
        try (Ollama ollama = new Ollama(temp.resolve("ollama"));
                ModelServer relay = new ModelServer(ollama::relay)) {
            ollama.importModel();

            Build build = project.generate(
                    "classes=Greeter",
                    "engine=llm",
                    "maxMinutes=0",
                    "llm.provider=ollama",
                    "llm.url=" + relay.url(),
                    "llm.model=" + Ollama.MODEL,
                    "llm.concurrency=1",
                    "llm.contextTokens=8192",
                    "llm.outputTokens=100",
                    "llm.iterations=1",
                    "llm.minPlans=1",
                    "llm.maxPlans=1",
                    "llm.repairs=1");

            JsonObject usage = project.report().json.getAsJsonObject("llm");
            assertNotEquals(0, relay.calls.size(), build::output);
            relay.calls.forEach(call -> assertEquals(200, call.status, call.reply));
            assertEquals(relay.calls.size(), usage.get("calls").getAsInt());
            assertEquals(
                    sum(relay, "prompt_eval_count"), usage.get("inputTokens").getAsInt());
            assertEquals(sum(relay, "eval_count"), usage.get("outputTokens").getAsInt());
            assertFalse(usage.get("estimated").getAsBoolean());
            assertEquals(
                    sum(relay, "prompt_eval_count"),
                    project.report().of("shop.Greeter").number("llm.inputTokens"));
            Text.assertLacks(build.output(), "probably dropped the rest");
        }
        assertNotEquals(0, project.test().testsPassed());
    }

    private static int sum(ModelServer relay, String field) {
        return relay.calls.stream()
                .mapToInt(call -> JsonParser.parseString(call.reply)
                        .getAsJsonObject()
                        .get(field)
                        .getAsInt())
                .sum();
    }
}
