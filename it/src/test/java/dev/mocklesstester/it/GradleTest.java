package dev.mocklesstester.it;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GradleTest {
    @Test
    void theExampleGainsPassingTests(@TempDir Path temp) throws IOException {
        Project project = Project.copy(Path.of("..", "example"), temp.resolve("the example"));
        applyPlugin(project);
        Map<String, String> handWritten = project.contents("src");

        project.gradle("mocklessGenerate", "-Pmockless.executionsPerClass=1000");
        Report report = new Report(project.path("build/mocklesstester"));
        project.gradle("test");

        assertNotEquals(0, report.tests());
        assertTrue(project.contents("src").entrySet().containsAll(handWritten.entrySet()));
        for (Report.Entry entry : report.classes.values()) {
            if (entry.tests() > 0) {
                assertEquals("written", entry.text("status"));
                Path result = project.path("build/test-results/test/TEST-" + entry.text("testClass") + ".xml");
                Text.assertHas(
                        Files.readString(result), "tests=\"" + entry.tests() + "\" skipped=\"0\" failures=\"0\"");
            }
        }
    }

    /** As the README tells a user to. */
    private static void applyPlugin(Project project) throws IOException {
        String settings = Files.readString(project.path("settings.gradle.kts"));
        project.write(
                "settings.gradle.kts",
                "pluginManagement { repositories { mavenLocal(); mavenCentral() } }\n" + settings);
        String plugin = "id(\"dev.mocklesstester\") version \"" + System.getProperty("plugin.version") + "\"";
        String script = Files.readString(project.path("build.gradle.kts"));
        project.write("build.gradle.kts", script.replace("plugins {", "plugins {\n    " + plugin));
    }
}
