package dev.mocklesstester.it;

import static dev.mocklesstester.it.Text.assertHas;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("slow")
class ContractsTest {
    private static final Path INIT_SCRIPT =
            Path.of("../scripts/mockless.init.gradle").toAbsolutePath();
    private static final String GRAM = "package scales;\n"
            + "public class Gram implements Comparable<Gram> {\n"
            + "    private final int count;\n"
            + "    public Gram(int count) { this.count = count; }\n"
            + "    public boolean isHeavy() { return count > 1000; }\n"
            + "    public int compareTo(Gram other) { return count < other.count ? -1 : 1; }\n"
            + "}\n";

    @TempDir
    private Path temp;

    @ParameterizedTest
    @EnumSource
    void aFindingFailsTheBuildOnlyOnRequestAndItsTestFailsUntilTheFaultIsMended(Tool tool) throws IOException {
        Project project = Project.copy("frameworks", temp);
        project.write("src/main/java/scales/Gram.java", GRAM);
        SortedMap<String, String> sources = project.contents("src");

        assertHas(
                contracts(tool, project, false).succeed().output(),
                "src/main/java/scales/Gram.java:6: Gram.compareTo breaks Comparable.compareTo",
                "1 finding in the 2 classes");
        assertHas(contracts(tool, project, true).fail().output(), "mockless.failOnFindings is set");
        project.write("mockless-suppressions.txt", "scales.Gram#compareTo(Gram)\n");
        assertHas(contracts(tool, project, true).succeed().output(), "0 findings", "1 suppressed");
        assertEquals(sources, project.contents("src"));

        String test = "scales/GramCompareToFindingTest.java";
        project.write(
                "src/test/java/" + test,
                Files.readString(tool.workDir(project, ".").resolve("findings/" + test)));
        Build failing = tool == Tool.MAVEN ? project.maven(List.of("test")) : project.warmGradle(List.of("test"));
        assertHas(failing.fail().output(), "GramCompareToFindingTest", "AssertionFailedError");
        project.replace(
                "src/main/java/scales/Gram.java",
                "count < other.count ? -1 : 1",
                "Integer.compare(count, other.count)");
        tool.assertGreen(project);
    }

    @ParameterizedTest
    @EnumSource
    void generateReportsAFindingAndWritesTheOtherTests(Tool tool) throws IOException {
        Project project = Project.copy("frameworks", temp);
        project.write("src/main/java/scales/Gram.java", GRAM);

        Build build = tool.start(project, "executionsPerClass=1000", "classes=Gram", "failOnFindings=true");

        assertHas(build.fail().output(), "Comparable.compareTo");
        String written = Files.readString(project.path("src/test/java/scales/GramMocklessTest.java"));
        assertEquals(List.of(true, false), List.of(written.contains(".isHeavy()"), written.contains(".compareTo(")));
        tool.assertGreen(project);
    }

    private static Build contracts(Tool tool, Project project, boolean fails) throws IOException {
        if (tool == Tool.MAVEN) {
            return project.start("contracts", "executionsPerClass=500", "failOnFindings=" + fails);
        }
        return project.warmGradle(List.of(
                "mocklessContracts",
                "--configuration-cache",
                "--init-script",
                INIT_SCRIPT.toString(),
                "-Pmockless.executionsPerClass=500",
                "-Pmockless.failOnFindings=" + fails));
    }
}
