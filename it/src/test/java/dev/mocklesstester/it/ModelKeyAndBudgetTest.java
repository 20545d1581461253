package dev.mocklesstester.it;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The server repeats the key in an error and in a reply, and charges the whole budget for that one reply. */
class ModelKeyAndBudgetTest {
    private static final String KEY = "made-up-key-0123456789";
    private static final String MASTER_PASSWORD = "{CnYokG/Z6TIHXUz0jXO/w92LBY1Ho0Mth+YlwwDD+NQ=}";
    private static final String ENCRYPTED_KEY = "{7PnfcXKJHwYHADkAsxlv1RWqXNf61mQdDIfO4aM+ICiYqngTFVZxPUZ+eXCcyTe1}";

    @TempDir
    Path temp;

    private Project project;
    private ModelServer server;

    @BeforeEach
    void start() throws IOException {
        project = Project.copy("two-modules", temp);
        server = new ModelServer(call -> {
            String echo = "\"You sent " + call.authorization + "\"";
            call.status = call.index == 0 ? 503 : 200;
            call.reply = call.index == 0
                    ? "{\"error\": " + echo + "}"
                    : "{\"choices\": [{\"message\": {\"content\": " + echo + "}}],"
                            + " \"usage\": {\"prompt_tokens\": 999000, \"completion_tokens\": 1000}}";
        });
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void mavenKeepsAKeyFromTheEnvironmentToItselfAndOneBudgetForAllModules() throws IOException {
        Build build = project.with("MODEL_KEY", KEY)
                .generate(options("", "llm.provider=openai", "llm.apiKeyEnv=MODEL_KEY", "llm.tokenBudget=1000000"));

        assertOneReplyWasPaidFor("target");
        assertKeyIsNowhere(build);
    }

    @Test
    @Tag("slow")
    void mavenDecryptsAKeyInItsSettings() throws IOException {
        project.write("security.xml", "<settingsSecurity><master>" + MASTER_PASSWORD + "</master></settingsSecurity>");
        project.write(
                "settings.xml",
                "<settings><servers><server><id>model</id><password>" + ENCRYPTED_KEY
                        + "</password></server></servers></settings>");
        String[] options = options(
                "",
                "--settings=settings.xml",
                "-Dsettings.security=" + project.path("security.xml"),
                "llm.provider=openai",
                "llm.serverId=model",
                "llm.costBudget=2",
                "llm.inputPrice=2",
                "llm.outputPrice=2");

        Build build = project.generate(options);

        assertOneReplyWasPaidFor("target");
        assertKeyIsNowhere(build);
        Files.delete(project.path("security.xml"));
        Text.assertHas(project.start("generate", options).fail().output(), "Check settings-security.xml");
    }

    @Test
    @Tag("slow")
    void gradleKeepsTheKeyOutOfItsConfigurationCache() throws IOException {
        List<String> arguments = new ArrayList<>(List.of(
                "mocklessGenerate",
                "--configuration-cache",
                // Or else no search of its files could find anything.
                "-Dorg.gradle.configuration-cache.internal.encryption=false",
                "-Dplugin.version=" + System.getProperty("plugin.version")));
        arguments.addAll(List.of(options("-Pmockless.", "llm.tokenBudget=1000000", "llm.cache=false")));

        Build build = project.with("MODEL_KEY", KEY).gradle(arguments.toArray(String[]::new));

        assertOneReplyWasPaidFor("build");
        assertKeyIsNowhere(build);
        assertNotEquals(List.of(), filesWith(project.path(".gradle/configuration-cache"), "set-by-the-build"));

        Build again = project.with("MODEL_KEY", "another-" + KEY).gradle(arguments.toArray(String[]::new));

        Text.assertHas(again.output(), "Reusing configuration cache");
        assertEquals("Bearer another-" + KEY, server.calls.get(2).authorization);
    }

    private String[] options(String prefix, String... own) {
        Stream<String> shared = Stream.of(
                "llm.url=" + server.url(),
                "llm.model=scripted",
                "llm.concurrency=1",
                // The run's budget must end before that of the class.
                "llm.tokensPerClass=5000000",
                "executionsPerClass=200");
        return Stream.concat(shared, Stream.of(own)).map(prefix::concat).toArray(String[]::new);
    }

    private void assertOneReplyWasPaidFor(String buildFolder) throws IOException {
        assertEquals(
                List.of("Bearer " + KEY, "Bearer " + KEY),
                server.calls.stream().map(call -> call.authorization).collect(Collectors.toList()));
        long tokens = 0;
        for (String module : List.of("first", "second")) {
            Report report = new Report(project.path(module + "/" + buildFolder + "/mocklesstester"));
            JsonObject usage = report.json.getAsJsonObject("llm");
            tokens += usage.get("inputTokens").getAsLong()
                    + usage.get("outputTokens").getAsLong();
            assertEquals("budget", usage.getAsJsonObject("stopped").get("code").getAsString());
            assertNotEquals(0, report.tests(), report.json::toString);
        }
        assertEquals(1_000_000, tokens);
    }

    private void assertKeyIsNowhere(Build build) throws IOException {
        Text.assertHas(build.output(), "You sent Bearer [key]");
        server.calls.forEach(call -> Text.assertLacks(call.body, KEY));
        // Gradle's own format alters the last character of a string.
        assertEquals(List.of(), filesWith(temp, KEY.substring(0, KEY.length() - 1)));
    }

    private static List<Path> filesWith(Path folder, String text) throws IOException {
        List<Path> found = new ArrayList<>();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).collect(Collectors.toList())) {
                if (Text.readable(file).contains(text)) {
                    found.add(file);
                }
            }
        }
        return found;
    }
}
