package dev.mocklesstester.it;

import static dev.mocklesstester.it.Text.assertHas;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The goals that a coding agent calls: their exit codes, and the files that it reads. */
@Tag("slow")
class CheckAndGapsTest {
    private static final String STALE = "{\"format\": 1, \"status\": \"clean\", \"tests\": [], \"gaps\": []}";

    @TempDir
    private Path temp;

    @ParameterizedTest
    @EnumSource
    void codeThatDoesNotCompileLeavesNoEarlierResult(Tool tool) throws IOException {
        Project project = Project.copy("reactor", temp);
        project.write("model/src/main/java/model/Broken.java", "class Broken {");
        List<Path> folders = List.of(tool.workDir(project, "."), tool.workDir(project, "web"));
        for (Path folder : folders) {
            for (String file : List.of("check.json", "check.sarif", "gaps.json", "report.json")) {
                Files.writeString(Files.createDirectories(folder).resolve(file), STALE);
            }
        }

        tool.check(project).fail();
        tool.gaps(project).fail();
        tool.start(project).fail();

        assertHas(error(tool, project, "check.json"), "The build stopped before check had finished");
        assertHas(error(tool, project, "gaps.json"), "The build stopped before gaps had finished");
        Project.contents(folders.get(1)).forEach((file, text) -> assertFalse(text.equals(STALE), file));
        assertFalse(Files.exists(folders.get(0).resolve("check.sarif")));

        // Gradle takes this build from its configuration cache.
        Files.writeString(folders.get(0).resolve("check.json"), STALE);
        tool.check(project).fail();
        assertHas(error(tool, project, "check.json"), "The build stopped before check had finished");
    }

    @ParameterizedTest
    @EnumSource
    void aMistakeIsAnErrorAndABuildWithoutTestsIsSkipped(Tool tool) throws IOException {
        Project project = Project.copy("reactor", temp);

        tool.check(project).succeed();
        assertEquals("skipped", status(tool, project, "check.json"));

        tool.check(project, "tests=InvoiceTest").fail();
        assertHas(error(tool, project, "check.json"), "mockless.tests is 'InvoiceTest', which matches no");

        tool.check(project, "test=InvoiceTest").fail();
        assertHas(error(tool, project, "check.json"), "There is no option mockless.test.", "mockless.tests?");

        tool.gaps(project, "classes=Invoyce").fail();
        assertHas(error(tool, project, "gaps.json"), "Invoyce");
    }

    private static String status(Tool tool, Project project, String file) throws IOException {
        return result(tool, project, file).get("status").getAsString();
    }

    private static String error(Tool tool, Project project, String file) throws IOException {
        assertEquals("error", status(tool, project, file));
        return result(tool, project, file).get("error").getAsString();
    }

    private static JsonObject result(Tool tool, Project project, String file) throws IOException {
        return JsonParser.parseString(
                        Files.readString(tool.workDir(project, ".").resolve(file)))
                .getAsJsonObject();
    }
}
