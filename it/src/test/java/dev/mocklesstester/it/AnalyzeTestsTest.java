package dev.mocklesstester.it;

import static dev.mocklesstester.it.Text.assertHas;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("slow")
class AnalyzeTestsTest {
    private static final Path INIT_SCRIPT =
            Path.of("../scripts/mockless.init.gradle").toAbsolutePath();

    @TempDir
    private Path temp;

    @ParameterizedTest
    @EnumSource
    void theReportAndTheGoalShowExistingAndGeneratedTestsSideBySide(Tool tool) throws IOException {
        Project project = Project.copy("profiled", temp);
        tool.generate(project, "executionsPerClass=1000");
        Report report = tool.report(project);

        String output = analyze(tool, project);

        JsonObject summary = profile(tool, project).getAsJsonObject("summary");
        assertNotEquals(0, report.tests());
        assertEquals(2, tests(summary, "existing"));
        assertEquals(report.tests(), tests(summary, "generated"));
        assertEquals(summary, report.json.get("testProfile"));
        assertHas(
                output,
                "Frameworks, mocking: Mockito",
                "post.CounterTest#takesALetter (src/test/java/post/CounterTest.java:26)",
                "post.Tariff: use new Tariff(int) (mocked at src/test/java/post/CounterTest.java:15)");
    }

    @ParameterizedTest
    @EnumSource
    void aModuleOfNothingButJunit3TestsIsMeasured(Tool tool) throws IOException {
        Project project = Project.copy("frameworks", temp);
        Files.delete(project.path("src/main/java/scales/Scale.java"));
        project.write(
                "src/test/java/SumTest.java",
                "import junit.framework.TestCase;\npublic class SumTest extends TestCase {\n"
                        + "    public void testSum() { assertEquals(2, Math.addExact(1, 1)); }\n}\n");

        String output =
                analyze(tool, project, "-Djunit.group=junit", "-Djunit.artifact=junit", "-Djunit.version=3.8.2");

        assertEquals(1, tests(profile(tool, project).getAsJsonObject("summary"), "existing"));
        assertHas(output, "Frameworks, core: JUnit 3");
    }

    private static String analyze(Tool tool, Project project, String... arguments) throws IOException {
        if (tool == Tool.MAVEN) {
            return project.start("analyze-tests", arguments).succeed().output();
        }
        List<String> all = new ArrayList<>(List.of("mocklessAnalyzeTests", "--init-script", INIT_SCRIPT.toString()));
        all.addAll(List.of(arguments));
        return project.warmGradle(all).succeed().output();
    }

    private static JsonObject profile(Tool tool, Project project) throws IOException {
        Path file = tool.workDir(project, ".").resolve("test-profile.json");
        return JsonParser.parseString(Files.readString(file)).getAsJsonObject();
    }

    private static int tests(JsonObject summary, String side) {
        return summary.getAsJsonObject(side).get("tests").getAsInt();
    }
}
