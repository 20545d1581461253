package dev.mocklesstester.it;

import static dev.mocklesstester.it.Text.assertHas;
import static dev.mocklesstester.it.Text.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** One run on a project that holds every kind of harmful code. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class HarmfulCodeTest {
    private Project project;
    private Targets targets;
    private Build build;
    private Report report;

    Path jdk() throws IOException {
        return Path.of(System.getProperty("java.home"));
    }

    @BeforeAll
    void generate(@TempDir Path temp) throws IOException {
        project = Project.copy("harmful", temp).on(jdk());
        targets = new Targets(project, temp);
        build = project.generate("executionsPerClass=400", "exclude=Outside", "workerHeap=256m");
        report = project.report();
    }

    @AfterAll
    void closeListener() throws IOException {
        targets.close();
    }

    @Test
    void exitsProcessesAndConnectionsAreBlockedAndReported() throws IOException {
        assertOnlyHarmlessCalls("harm.Escapes", "exit", "halt", "spawn", "connect", "connectQuietly");
        assertHas(report.of("harm.Escapes").notes(), "exit", "halt", "spawn", "connect");
        targets.assertNoConnection();
    }

    @Test
    void codeThatNeverReturnsCostsOnlyItself() {
        assertOnlyHarmlessCalls("harm.Stalls", "spin", "sleep", "deadlock", "backtrack");
    }

    @Test
    void threadsAndShutdownHooksLeaveNoProcessBehind() {
        assertOnlyHarmlessCalls("harm.Lingers", "startThread", "addHook");
        assertNotEquals(0, build.processesSeen());
        assertEquals(List.of(), build.survivors());
    }

    @Test
    void aStaticInitialiserThatThrowsIsSkippedWithItsRootCause() {
        assertHas(report.of("harm.Unloadable").text("skipped.reason"), "the licence file is missing");
    }

    @Test
    void runningOutOfHeapOrStackIsNeverExpected() {
        assertOnlyHarmlessCalls("harm.Exhausts");
        assertLacks(report.of("harm.Exhausts").source(), "OutOfMemoryError", "StackOverflowError", "assertThrows");
    }

    @Test
    void noFileOutsideTheScratchFolderChanges() {
        assertOnlyHarmlessCalls(
                "harm.Destroys",
                "deleteByAbsolutePath",
                "overwriteByRelativePath",
                "climbOutOfTemp",
                "overwriteThroughLink",
                "truncate",
                "rename");
        targets.assertSentinelsIntact();
    }

    @Test
    void standardStreamsNeitherBlockNorFloodTheRun() throws IOException {
        assertOnlyHarmlessCalls("harm.Streams", "readInput", "flood", "closeOutput");
        assertLacks(build.output(), "flood flood");
        try (Stream<Path> logs = Files.list(project.path("target/mocklesstester/logs"))) {
            assertTrue(logs.allMatch(log -> log.toFile().length() < 16 << 20));
        }
    }

    @Test
    void theWrittenTestsPassAndDoNoHarmWithoutTheGuard() throws IOException {
        assertEquals(report.cases(), project.test().testsPassed());
        targets.assertSentinelsIntact();
        targets.assertNoConnection();
    }

    private void assertOnlyHarmlessCalls(String className, String... harmful) {
        String source = report.of(className).source();
        assertHas(source, ".harmless(");
        for (String method : harmful) {
            assertLacks(source, "." + method + "(", "::" + method);
        }
    }
}
