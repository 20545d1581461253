package dev.mocklesstester.it;

import static dev.mocklesstester.it.Text.assertHas;
import static dev.mocklesstester.it.Text.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VersionsTest {
    @TempDir
    private Path temp;

    @Test
    void aJava8ProjectWithJunit4GetsJunit4Tests() throws IOException {
        Project project = Project.copy("junit4", temp);

        project.generate("executionsPerClass=1000");

        String source = project.report().of("legacy.Turnstile").assertCovered();
        assertHas(source, "import org.junit.Test;", "public class TurnstileMocklessTest", "pay at least one coin");
        assertLacks(source, "jupiter");
        assertEquals(project.report().cases() + 1, project.test().testsPassed());
    }

    @Tag("slow")
    @ParameterizedTest(name = "{0} {1}")
    @CsvSource({"junit-jupiter-api, 5.8.2", "junit-jupiter, 5.13.4", "junit-jupiter, 6.0.1"})
    void testsRunOnTheProjectsOwnJupiter(String artifact, String version) throws IOException {
        Project project = Project.copy("shop", temp);

        project.generate(
                "classes=Greeter",
                "executionsPerClass=300",
                "-Djunit.artifact=" + artifact,
                "-Djunit.version=" + version);

        project.report().of("shop.Greeter").assertCovered();
    }

    @Tag("slow")
    @Test
    void aPatternSwitchIsCoveredFromThePermittedSubtypes() throws IOException {
        Project project = Project.copy("patterns", temp).on(Jdks.version(25));

        project.generate("classes=Fares", "executionsPerClass=2000");

        assertHas(project.report().of("fares.Fares").source(), "900", "300", "2000", "4000");
        assertEquals(project.report().cases(), project.test().testsPassed());
    }
}
