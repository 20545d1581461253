package dev.mocklesstester.core.run;

import static dev.mocklesstester.core.run.SampleBuild.CRASH;
import static dev.mocklesstester.core.run.SampleBuild.FAIL;
import static dev.mocklesstester.core.run.SampleBuild.PASS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.ModuleLock;
import dev.mocklesstester.core.job.StateFolder;
import dev.mocklesstester.core.job.WorkFolder;
import dev.mocklesstester.core.verify.Baseline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BaselineAndStateTest {
    private SampleBuild build;

    @BeforeEach
    void addAnExistingTest(@TempDir Path root) {
        build = new SampleBuild(root);
        build.addExistingTest("OldTest");
    }

    @Test
    void theExistingTestsRunAgainOnlyWhenContentChanges() {
        measure();
        build.addExistingTest("OldTest");
        measure();
        assertEquals(1, build.runs);

        build.write("classes/app.properties", "changed");
        measure();
        assertEquals(2, build.runs);
    }

    @Test
    void theTestsThatARunWritesNeedNotRunForTheNextBaselineUntilTheyAreEdited() {
        build.stage("A");
        build.generate();
        int runs = build.runs;
        build.addExistingTest("AMocklessTest");

        assertEquals(
                Set.of("AMocklessTest", "OldTest"),
                measure().testClasses(build.job()).orElseThrow());
        assertEquals(runs, build.runs);

        build.write("test/AMocklessTest.java", "// edited");
        measure();
        assertEquals(runs + 1, build.runs);
    }

    @Test
    void aFileThatTheBuildRejectedIsTriedAgainOnlyWhenSomethingHasChanged() {
        build.outcome = (name, ours) -> name.equals("AMocklessTest") ? FAIL : PASS;
        build.stage("A");
        build.generate();
        int runs = build.runs;

        build.generate();
        assertEquals(Map.of("A", "fails-in-build"), build.results());
        assertEquals(runs, build.runs);

        build.outcome = (name, ours) -> PASS;
        build.write("pom.xml", "<project/>");
        build.generate();
        assertEquals(Map.of("A", "written"), build.results());
    }

    @Test
    void aDamagedBaselineIsSetAsideAndMeasuredAgain() {
        measure();
        Path folder = build.root.resolve(".mocklesstester/baseline");
        Path results = folder.resolve(Disk.filesBelow(folder).get(0));
        build.write(results.toString(), "{\"secondsByCl");

        measure();

        assertEquals(2, build.runs);
        assertTrue(Files.exists(results.resolveSibling("results.baseline.damaged")));
    }

    @Test
    void aDamagedMarkerIsSetAsideAndShardsMayArriveBeforeTheFolderIsSetUp() throws IOException {
        Path state = build.write("state/shards/m/1-of-1.shard", "")
                .resolve("../../..")
                .normalize();
        StateFolder.open(state, build.console);
        build.write("state/classes/m/a.result", "");
        build.write("state/format", "mockl");

        StateFolder.open(state, build.console);

        assertEquals("mockl", Files.readString(state.resolve("format.damaged")));
        assertEquals("mocklesstester state 2\n", Files.readString(state.resolve("format")));
    }

    @Test
    void aModuleTakesOneRunAtATime() {
        WorkFolder work = build.job().work();

        ModuleLock.during(work, () -> assertThrows(MocklessException.class, () -> ModuleLock.take(work)));

        ModuleLock.take(work).close();
    }

    @Test
    void aShardWritesNoTestAndMustLieWithinItsCount() {
        build.options.put("shard", "2/2");
        build.stage("A");
        build.generate();
        assertEquals(Map.of("A", "staged"), build.results());

        build.options.put("shard", "3/2");
        assertTrue(
                assertThrows(MocklessException.class, build::job).getMessage().contains("from 1 to 2"));
    }

    @Test
    void aFailureThatHasPassedIsNotRemembered() {
        build.outcome = (name, ours) -> build.runs == 1 ? FAIL : PASS;

        assertEquals(Set.of("OldTest#works"), measure().failing);
        assertEquals(Set.of(), measure().failing);
    }

    @Test
    void whileATestKeepsFailingOnlyItsClassIsRunAgain() {
        build.addExistingTest("BrokenTest");
        List<String> ran = new ArrayList<>();
        build.outcome = (name, ours) -> {
            ran.add(name);
            return name.equals("BrokenTest") ? FAIL : PASS;
        };
        measure();

        Baseline second = measure();

        assertEquals(List.of("BrokenTest", "OldTest", "BrokenTest"), ran);
        assertEquals(Set.of("BrokenTest#works"), second.failing);
        assertEquals(
                Set.of("BrokenTest", "OldTest"), second.testClasses(build.job()).orElseThrow());
    }

    @Test
    void aGivenFileReplacesTheRun() {
        build.options.put("baselineExec", "ci/jacoco.exec");

        assertEquals(build.root.resolve("ci/jacoco.exec"), measure().exec);
        assertEquals(0, build.runs);
    }

    @Test
    void aGivenFileThatIsMissingIsRefusedAtOnce() {
        build.options.put("baselineExec", "absent.exec");

        assertTrue(assertThrows(MocklessException.class, () -> Steps.prepare(build.job()))
                .getMessage()
                .contains("not a file"));
    }

    @Test
    void ignoredTestsAreNeitherRunNorCounted() {
        build.options.put("ignoreExistingTests", "true");

        assertEquals(null, measure().exec);
        assertEquals(0, build.runs);
    }

    @Test
    void existingTestsThatCannotRunStopEverything() {
        build.outcome = (name, ours) -> CRASH;

        assertTrue(assertThrows(MocklessException.class, this::measure)
                .getMessage()
                .contains("ignoreExistingTests"));
    }

    @Test
    void theStateFolderIgnoresItselfInGit() throws IOException {
        StateFolder.open(build.job().stateDir(), build.console);

        assertEquals("*\n", Files.readString(build.root.resolve(".mocklesstester/.gitignore")));
    }

    @Test
    void aFolderOfTheUsersOrOfAnotherFormatIsNotUsedForState() {
        Path newer = build.write("state/format", "mocklesstester state 99").getParent();

        assertThrows(MocklessException.class, () -> StateFolder.open(newer, build.console));
        assertThrows(MocklessException.class, () -> StateFolder.open(build.root, build.console));
        assertFalse(Files.exists(build.root.resolve(".gitignore")));
    }

    private Baseline measure() {
        Baseline.measure(build.job(), build);
        return Baseline.read(build.job().work());
    }
}
