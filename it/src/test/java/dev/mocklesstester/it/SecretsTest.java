package dev.mocklesstester.it;

import static dev.mocklesstester.it.Text.assertHas;
import static dev.mocklesstester.it.Text.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The sample's build hands a secret to its tests in each way that it can, and one of those tests prints two. */
@Tag("slow")
class SecretsTest {
    /** Part of each secret. It reads the same backwards, as the Gradle script turns one round. */
    private static final String MARK = "q7z4z7q";

    @ParameterizedTest
    @EnumSource
    void noValueFromOutsideTheBuildsFilesIsInAnyOutput(Tool tool, @TempDir Path temp) throws IOException {
        Project project = Project.copy("secrets", temp);
        for (String variable : List.of("INHERITED", "FOR_ARGUMENTS", "FOR_PROPERTIES", "FOR_RESOURCES")) {
            project.with(variable, variable.length() + MARK);
        }
        project.with("JDK_JAVA_OPTIONS", "-Din.options=o" + MARK);
        String given = (tool == Tool.MAVEN ? "-D" : "-P") + "given=g" + MARK;

        Build build = tool.generate(project, "executionsPerClass=400", given);

        Path tests = project.path("src/test/java/secrets/SettingsMocklessTest.java");
        assertHas(Files.readString(tests), "\"rehearsal\"");
        assertLacks(Files.readString(tests), "withheld");
        assertHas(build.output(), "LoginTest#failsAndTellsAll");
        // The launcher of the build's own JVM prints that line.
        assertLacks(build.output().replaceAll("NOTE: Picked up JDK_JAVA_OPTIONS.*", ""), MARK);
        // Maven's build starts at the samples' parent.
        Path state = project.path((tool == Tool.MAVEN ? "../" : "") + ".mocklesstester");
        assertEquals(List.of(), filesWithASecret(tool.workDir(project, "."), state, tests));

        project.replace("src/test/java/secrets/SettingsMocklessTest.java", "rehearsal", "9" + MARK);
        String refresh = tool.refresh(project, given).output();

        assertHas(refresh, "SettingsMocklessTest#", "holds the value of INHERITED");
        assertLacks(refresh.replaceAll("NOTE: Picked up JDK_JAVA_OPTIONS.*", ""), MARK);
    }

    /** The parent's version wraps a logger of Plexus. This one wraps SLF4J's. */
    @Test
    void theLatestSurefireIsSilentToo(@TempDir Path temp) throws IOException {
        Project project = Project.copy("secrets", temp).with("INHERITED", MARK);
        project.replace(
                "pom.xml", "surefire-plugin</artifactId>", "surefire-plugin</artifactId><version>3.6.1</version>");

        String output = project.generate("classes=Port").output();

        assertHas(output, "LoginTest#failsAndTellsAll");
        assertLacks(output, MARK);
    }

    private static List<Path> filesWithASecret(Path... roots) throws IOException {
        List<Path> found = new ArrayList<>();
        for (Path root : roots) {
            try (Stream<Path> files = Files.walk(root)) {
                for (Path file : files.filter(Files::isRegularFile).collect(Collectors.toList())) {
                    if (Text.readable(file).contains(MARK)) {
                        found.add(file);
                    }
                }
            }
        }
        return found;
    }
}
