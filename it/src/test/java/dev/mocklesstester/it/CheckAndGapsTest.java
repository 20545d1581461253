package dev.mocklesstester.it;

import static dev.mocklesstester.it.Text.assertHas;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The goals that a coding agent calls: their exit codes, and the files that it reads. */
@Tag("slow")
class CheckAndGapsTest {
    private static final String STALE = "{\"format\": 1, \"status\": \"clean\", \"tests\": [], \"gaps\": []}";

    private static final String PAGE_TEST = "web/src/test/java/web/InvoicePageTest.java";

    @TempDir
    private Path temp;

    @ParameterizedTest
    @EnumSource
    void anAgentsLoopEndsWithNoGapAndNoProblem(Tool tool) throws IOException {
        Project project = Project.copy("reactor", temp);
        project.write(
                PAGE_TEST,
                pageTest(
                        "smallInvoice",
                        "new InvoicePage().title(new Invoice(\"A-1\", 250));",
                        "fails",
                        "assertEquals(1, 2);"));

        assertHas(
                tool.gaps(project, "classes=InvoicePage").succeed().output(),
                "1 existing test failed: web.InvoicePageTest#fails");
        JsonObject gap =
                result(tool, project, "gaps.json").getAsJsonArray("gaps").get(0).getAsJsonObject();
        assertEquals("web", gap.get("module").getAsString());
        assertHas(gap.get("paths").toString(), "invoice.getCents() > 100_000");

        SortedMap<String, String> sources = project.contents("web/src");
        assertHas(
                tool.check(project, "tests=InvoicePageTest", "failOnProblems=true")
                        .fail()
                        .output(),
                "web has 2 tests with problems");
        assertEquals("problems", status(tool, project, "check.json"));
        assertHas(result(tool, project, "check.sarif").toString(), "\"ruleId\":\"no-assertion\"", PAGE_TEST);
        assertEquals(sources, project.contents("web/src"));

        String title = "assertEquals(\"%s\", new InvoicePage().title(new Invoice(\"A-1\", %d)));";
        project.write(
                PAGE_TEST,
                pageTest(
                        "titleIsPlainAtTheLimit",
                        String.format(title, "Invoice", 100_000),
                        "titleIsLargeAboveTheLimit",
                        String.format(title, "Large invoice", 100_001)));
        tool.check(project, "tests=InvoicePageTest", "failOnProblems=true").succeed();
        assertEquals("clean", status(tool, project, "check.json"));
        assertEquals(
                2, result(tool, project, "check.json").getAsJsonArray("tests").size());

        tool.gaps(project, "classes=InvoicePage").succeed();
        assertEquals("covered", status(tool, project, "gaps.json"));
    }

    @ParameterizedTest
    @EnumSource
    void gapsCountsTheGeneratedTestsWithoutRunningTheBuildsTestsAgain(Tool tool) throws IOException {
        Project project = Project.copy("figures", temp);
        tool.generate(project, "classes=PostConfig", "executionsPerClass=300");

        Build gaps = tool.gaps(project, "classes=PostConfig").succeed();

        assertHas(gaps.output(), "reusing their coverage");
        JsonObject result = result(tool, project, "gaps.json");
        assertEquals("covered", result.get("status").getAsString(), result::toString);
        assertEquals(
                "[\"post.BrokenTest#fails\"]",
                result.get("failingExistingTests").toString());
        assertTrue(Files.exists(tool.workDir(project, ".").resolve("report.json")));
    }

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

    @Test
    void anExecutionOfCheckWithoutAPhaseFailsVerify() throws IOException {
        Project project = Project.copy("figures", temp);
        project.replace(
                "pom.xml",
                "<plugins>",
                "<plugins><plugin><artifactId>maven-jar-plugin</artifactId><version>3.4.2</version></plugin>"
                        + "<plugin><groupId>dev.mocklesstester</groupId><artifactId>mocklesstester-maven-plugin</artifactId>"
                        + "<version>" + System.getProperty("plugin.version") + "</version>"
                        + "<configuration><tests>FeeTest</tests><failOnProblems>true</failOnProblems></configuration>"
                        + "<executions><execution><goals><goal>check</goal></goals></execution></executions></plugin>");

        Build build = project.maven(List.of("verify", "-DskipTests")).fail();

        assertHas(build.output(), "figures has 1 test with problems");
        assertEquals("problems", status(Tool.MAVEN, project, "check.json"));
    }

    private static String pageTest(String first, String firstBody, String second, String secondBody) {
        return "package web;\n"
                + "import static org.junit.jupiter.api.Assertions.assertEquals;\n"
                + "import model.Invoice;\n"
                + "import org.junit.jupiter.api.Test;\n"
                + "class InvoicePageTest {\n"
                + "    @Test void " + first + "() { " + firstBody + " }\n"
                + "    @Test void " + second + "() { " + secondBody + " }\n"
                + "}\n";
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
