package dev.mocklesstester.core.options;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mocklesstester.core.BuildTool;
import dev.mocklesstester.core.MocklessException;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModelOptionsTest {
    private static final String SERVER = "llm.provider=openai llm.url=http://localhost:8080/v1?a=b llm.model=m ";

    @Test
    void aProviderMakesHybridTheDefault() {
        assertEquals("search", parse("seed=1").engine());
        assertEquals("hybrid", parse(SERVER).engine());
        assertEquals("llm", parse(SERVER + "engine=llm").engine());
        assertFalse(parse(SERVER + "engine=search").usesModel());
    }

    @Test
    void anEmptyValueTakesBackTheBuildFilesServer() {
        assertTrue(parse(SERVER + "llm.provider=command llm.command=ask llm.url=")
                .find(Option.URL)
                .isEmpty());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "engine=llm|engine=llm needs -Dmockless.llm.provider: one of openai",
                "llm.model=m|llm.model needs -Dmockless.llm.provider",
                "llm.provider=ollama llm.model=m|ollama needs -Dmockless.llm.url, which has no default",
                "llm.provider=command|command needs -Dmockless.llm.command",
                SERVER + "llm.command=ask|openai has no use for -Dmockless.llm.command",
                SERVER + "llm.apiKeyEnv=KEY llm.serverId=id|both say where the key is",
                SERVER + "llm.costBudget=1 llm.inputPrice=1|costBudget needs",
                SERVER + "llm.outputPrice=1|go together",
                SERVER + "llm.contextTokens=4096|outputTokens=4096 leaves no room",
                SERVER + "llm.maxPlans=1|minPlans=2 is above -Dmockless.llm.maxPlans=1",
                SERVER + "llm.tokenBudget=|is '', but must be a whole number",
            })
    void aBadCombinationIsOneClearMistake(String options, String words) {
        String message = mistakes(options);

        assertTrue(message.contains(words) && message.lines().count() == 1, message);
    }

    @ParameterizedTest
    @CsvSource({
        "llm.apiKey=sk-hush,never an option",
        "llm.apiKeyEnv=sk-hush,must be the name of a variable",
        "llm.url=https://me:hush@model.test,without a password or key",
        "llm.url=https://model.test/v1?key=hush,without a password or key",
        "llm.headers=Authorization:hush,without the key's header",
        "llm.headers=X-Api-Key:hush,without the key's header"
    })
    void aKeyInAnOptionIsRefusedAndNotRepeated(String option, String words) {
        String message = mistakes(SERVER + option);

        assertTrue(message.contains(words) && !message.contains("hush"), message);
    }

    private static Options parse(String line) {
        Map<String, String> texts = new HashMap<>();
        for (String option : line.split(" ")) {
            texts.put(option.split("=", 2)[0], option.split("=", 2)[1]);
        }
        return Options.parse(texts);
    }

    private static String mistakes(String line) {
        return BuildTool.MAVEN.spell(
                assertThrows(MocklessException.class, () -> parse(line)).getMessage());
    }
}
