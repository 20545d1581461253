package dev.mocklesstester.it;

import static dev.mocklesstester.it.Text.assertHas;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("slow")
class BuildReportTest {
    @ParameterizedTest
    @EnumSource(Tool.class)
    void aMissedThresholdFailsTheBuildOnlyOnceEveryModuleIsInTheReportAndThePatch(Tool tool, @TempDir Path temp)
            throws IOException {
        Project project = Project.copy("reactor", temp);
        project.write(
                "model/src/main/java/model/Untested.java", "package model; class Untested { int one() { return 1; } }");
        Map<String, String> sources = project.contents("web/src");

        Build build = tool.start(project, "executionsPerClass=100", "dryRun=true", "minLine=100", "exclude=Untested")
                .fail();

        assertHas(build.output(), "mockless.minLine=100", "The tests and the reports are complete");
        // Under Maven, the root of the build is the parent that all samples share.
        String root = tool == Tool.MAVEN ? ".." : ".";
        Path whole = tool.workDir(project, root);
        assertHas(Files.readString(whole.resolve("summary.md")), "| `model` |", "| `web` |", "| **Whole build** |");
        assertHas(Files.readString(whole.resolve("index.html")), "\"module\":\"model\"", "\"module\":\"web\"");
        assertEquals(sources, project.contents("web/src"));

        project.shell("cd " + root + " && git apply '" + whole.resolve("tests.patch") + "'")
                .succeed();

        for (String module : new String[] {"model", "web"}) {
            Project.contents(tool.workDir(project, module).resolve("staged"))
                    .forEach((path, text) -> assertEquals(
                            text, project.contents(module + "/src/test/java").get(path)));
        }
        tool.assertGreen(project);
    }
}
