package dev.mocklesstester.it;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class KilledBuildTest {
    @ParameterizedTest(name = "JDK {0}, forcibly: {1}")
    @CsvSource({"17, true", "17, false", "25, true"})
    void leavesNoProcessAndNoFile(int jdk, boolean forcibly, @TempDir Path temp) throws IOException {
        Project project = Project.copy("harmful", temp).on(Jdks.version(jdk));
        try (Targets targets = new Targets(project, temp)) {
            Map<String, String> sources = project.contents("src");

            Build build = project.start("generate", "classes=Stalls,Lingers", "secondsPerClass=600")
                    .awaitWork(Duration.ofSeconds(1))
                    .kill(forcibly);

            assertNotEquals(0, build.processesSeen());
            assertEquals(List.of(), build.survivors());
            assertEquals(sources, project.contents("src"));
            targets.assertSentinelsIntact();
        }
    }
}
