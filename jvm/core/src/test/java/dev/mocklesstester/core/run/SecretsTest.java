package dev.mocklesstester.core.run;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.StateFolder;
import dev.mocklesstester.core.project.BuildFiles;
import dev.mocklesstester.core.project.OutsideValues;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ways by which a value could get out although no worker has it. */
class SecretsTest {
    private static final String SECRET = "made-up-4711-secret";

    private SampleBuild build;

    @BeforeEach
    void setUp(@TempDir Path root) {
        build = new SampleBuild(root);
    }

    @Test
    void theMessageOfATestThatFailsUnderTheBuildsRunnerIsInNoFileAndNotOnTheConsole() {
        build.addExistingTest("OldTest");
        build.stage("A");
        build.outcome = (testClass, generated) -> "<failure type='java.lang.AssertionError' message='" + SECRET + "'>"
                + "java.lang.AssertionError: " + SECRET + "\n\tat org.junit.Assert.fail(Assert.java:89)\n\tat "
                + testClass + ".works(" + testClass + ".java:12)\n</failure><system-out>" + SECRET + "</system-out>";

        build.generate();

        assertTrue(build.report().toString().contains("java.lang.AssertionError at AMocklessTest.java:12"));
        assertFalse(build.console.lines.toString().contains(SECRET));
        assertEquals(List.of(), filesWith(SECRET));
        assertFalse(filesWith("at org.junit.Assert.fail(Assert.java:89)").isEmpty());
    }

    @Test
    void aRunnerThatBreaksDownLeavesNoMessageEither() {
        build.addExistingTest("FirstTest");
        build.addExistingTest("SecondTest");
        build.outcome = (testClass, generated) ->
                testClass.equals("FirstTest") ? "<failure message='" + SECRET + "'/>" : SampleBuild.CRASH;

        assertThrows(MocklessException.class, build::generate);

        assertEquals(List.of(), filesWith(SECRET));
    }

    @Test
    void stateOfTheFirstFormatLosesWhatWorkersFoundAndKeepsTheRest() {
        build.write("state/format", "mocklesstester state 1\n");
        for (String file : List.of(
                "classes/m/1.result",
                "replies/2",
                "memory.json",
                "memory.json.damaged",
                "baseline/m/3/withheld.json")) {
            build.write("state/" + file, SECRET);
        }
        build.write("state/shards/m/1-of-2.shard", "mocklesstester shard 1\n" + SECRET);
        Set<String> kept = Set.of("history/4.json", "history/6.json.damaged", "shards/m/2-of-2.shard");
        kept.forEach(file -> build.write("state/" + file, "mocklesstester shard 2\n"));
        Path state = build.root.resolve("state");

        StateFolder.open(state, build.console);
        build.write("state/classes/m/5.result", "new");
        StateFolder.open(state, build.console);

        assertEquals(List.of(), filesWith(SECRET));
        kept.forEach(file -> assertTrue(Files.exists(state.resolve(file)), file));
        assertTrue(Files.exists(state.resolve("classes/m/5.result")));
    }

    @Test
    void eachGeneratedTestThatHoldsAValueIsNamedAndRefreshDoesNotQuoteIt() throws Exception {
        assertEquals(
                0,
                new ProcessBuilder("git", "init", "-q", build.root.toString())
                        .start()
                        .waitFor());
        build.write(".gitignore", ".env");
        build.write(".env", "API_TOKEN=made-up-in-a-file\n");
        build.write("src/Api.java", "class Api { String stage = \"production\"; }");
        String encoded = Base64.getEncoder().encodeToString(("user:" + SECRET).getBytes(StandardCharsets.UTF_8));
        build.write(
                "test/ApiMocklessTest.java",
                "/* mocklesstester format 1. */\nclass ApiMocklessTest {\n" + test("plain", SECRET)
                        + test("stage", "production") + test("header", "Basic " + encoded)
                        + test("token", "made-up-in-a-file") + "}\n");
        build.write("test/ApiTest.java", "class ApiTest {\n" + test("byHand", SECRET) + "}\n");
        Path result = build.write("target/result.json", "{files: [{changes: [{before: 'a " + SECRET + "'}]}]}");

        LeakedValues.report(job()).hideInRefreshResult(result);

        assertEquals(
                List.of(
                        "ApiMocklessTest#plain holds the value of PASSWORD",
                        "ApiMocklessTest#header holds the value of PASSWORD",
                        "ApiMocklessTest#token holds the value of a setting in .env"),
                build.console.lines.stream()
                        .map(line -> line.replaceAll(".*(ApiM[^,]*),.*", "$1"))
                        .collect(Collectors.toList()));
        assertFalse(build.console.lines.toString().contains("made-up"));
        assertTrue(Files.readString(result).contains("a [withheld]"));
    }

    @Test
    void aResourceIsWithheldOnlyIfTheBuildHasFilledItFromOutside() {
        Map<String, List<String>> sourceAndOutput = Map.of(
                "copied.txt", List.of("stage=production", "stage=production"),
                "version.txt", List.of("version=${project.version}", "version=1.2.3"),
                "password.txt", List.of("password=${env.PASSWORD}", "password=" + SECRET),
                "pin.txt", List.of("pin=${pin}", "pin=917"));
        sourceAndOutput.forEach((name, texts) -> {
            build.write("src/main/resources/" + name, texts.get(0));
            build.write("classes/" + name, texts.get(1));
        });
        build.write("classes/META-INF/services/a.Plugin", "made.by.a.Processor");
        build.write("classes/META-INF/build-info.properties", "token=" + SECRET);

        assertEquals(
                Set.of("password.txt", "pin.txt", "META-INF/build-info.properties"),
                new TreeSet<>(job().project().withheldResources.values()));
    }

    private Job job() {
        Job job = build.job();
        BuildFiles files = new BuildFiles(List.of("<version>1.2.3</version>"), List.of());
        job.project()
                .withhold(new OutsideValues(files).add(Map.of("PASSWORD", SECRET, "STAGE", "production")), build.root);
        return job;
    }

    private static String test(String name, String expected) {
        return "    @Test\n    void " + name + "() {\n        assertEquals(\"" + expected + "\", call());\n    }\n";
    }

    private List<Path> filesWith(String text) {
        return Disk.filesBelow(build.root).stream()
                .filter(file -> unzipped(Disk.read(build.root.resolve(file))).contains(text))
                .collect(Collectors.toList());
    }

    /** A file of the state folder is zipped after its first line. */
    private static String unzipped(byte[] bytes) {
        String text = new String(bytes, StandardCharsets.ISO_8859_1);
        int start = text.indexOf("\n\u001f\u008b") + 1;
        if (start == 0 || !text.startsWith("mocklesstester ")) {
            return text;
        }
        try (GZIPInputStream body = new GZIPInputStream(new ByteArrayInputStream(bytes, start, bytes.length - start))) {
            return new String(body.readAllBytes(), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
