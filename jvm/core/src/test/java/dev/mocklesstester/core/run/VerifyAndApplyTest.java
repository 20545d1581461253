package dev.mocklesstester.core.run;

import static dev.mocklesstester.core.run.SampleBuild.ABSENT;
import static dev.mocklesstester.core.run.SampleBuild.CRASH;
import static dev.mocklesstester.core.run.SampleBuild.FAIL;
import static dev.mocklesstester.core.run.SampleBuild.PASS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.io.Digest;
import dev.mocklesstester.core.io.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VerifyAndApplyTest {
    private SampleBuild build;
    private Map<String, Object> fileOfB;

    @BeforeEach
    void stageThreeFiles(@TempDir Path root) {
        build = new SampleBuild(root);
        build.addExistingTest("OldTest");
        build.stage("A");
        fileOfB = build.stage("B");
        build.stage("C");
    }

    @Test
    void goodFilesAreWrittenAfterOneRound() {
        build.generate();

        assertEquals(Map.of("A", "written", "B", "written", "C", "written"), build.results());
        assertEquals("[AMocklessTest.java, BMocklessTest.java, CMocklessTest.java]", written());
        assertEquals(2, build.runs, "the baseline and one round");
    }

    @Test
    void noCopyOfATestResourceStaysInTheWorkFolder() {
        build.write("target/mocklesstester/verify/test-classes/credentials.json", "made-up");

        build.generate();

        assertEquals(List.of(), Disk.filesBelow(build.job().work().verifyClasses()));
    }

    @Test
    void aFileThatTheCompilerNamesCostsOnlyItself() {
        Path source = build.job().work().verifySources().resolve("BMocklessTest.java");
        build.write("target/mocklesstester/staged/BMocklessTest.java", "1 error\n" + source + ":3: broken\nmore");

        checkOnlyBIsWithheld("does-not-compile");
        assertTrue(
                build.console.text().contains("rejects its test: BMocklessTest.java:3: broken\n"), build.console::text);
    }

    @Test
    void aFileThatTheCompilerDoesNotNameIsFoundByHalving() {
        build.write("target/mocklesstester/staged/BMocklessTest.java", "broken");

        checkOnlyBIsWithheld("does-not-compile");
    }

    @Test
    void aFailingFileCostsOnlyItself() {
        whenBRuns(FAIL);

        checkOnlyBIsWithheld("fails-in-build");
    }

    @Test
    void passingOnlyOnARetryIsFailing() {
        whenBRuns("<flakyFailure message='boom'/>");

        checkOnlyBIsWithheld("fails-in-build");
    }

    @Test
    void aFileThatTheRunnerDoesNotFindIsWithheld() {
        whenBRuns(ABSENT);

        checkOnlyBIsWithheld("not-run-by-build");
    }

    @Test
    void aFileWhoseTestIsSkippedIsWithheld() {
        whenBRuns("<skipped/>");

        checkOnlyBIsWithheld("not-run-by-build");
    }

    @Test
    void aFileThatKillsTheRunnerCostsOnlyItself() {
        whenBRuns(CRASH);

        checkOnlyBIsWithheld("runner-broke-down");
    }

    @Test
    void aFileThatBreaksAnExistingTestCostsOnlyItself() {
        build.outcome = (name, ours) -> name.equals("OldTest") && ours.contains("BMocklessTest") ? FAIL : PASS;

        checkOnlyBIsWithheld("breaks-other-test");
    }

    @Test
    void ofTwoFilesThatDoHarmOnlyTogetherOneIsKept() {
        Set<String> pair = Set.of("AMocklessTest", "BMocklessTest");
        build.outcome = (name, ours) -> name.equals("OldTest") && ours.containsAll(pair) ? FAIL : PASS;

        checkOnlyBIsWithheld("breaks-other-test");
    }

    @Test
    void anExistingFailureIsSaidFirstAndNotBlamedOnOurs() {
        build.outcome = (name, ours) -> name.equals("OldTest") ? FAIL : PASS;

        build.generate();

        assertEquals(Set.of("written"), Set.copyOf(build.results().values()));
        assertTrue(build.console.lines.get(1).contains("1 existing test failed: OldTest#works"), build.console::text);
    }

    @Test
    void anExistingTestThatStartsFailingByItselfIsNotBlamedOnOurs() {
        build.outcome = (name, ours) -> name.equals("OldTest") && build.runs > 1 ? FAIL : PASS;

        build.generate();

        assertEquals(Set.of("written"), Set.copyOf(build.results().values()));
        assertTrue(build.console.text().contains("may be flaky or depend on order: OldTest#works"));
    }

    @Test
    void aRunnerThatNeverWorksStopsTheRun() {
        build.options.put("ignoreExistingTests", "true");
        build.outcome = (name, ours) -> CRASH;

        assertTrue(assertThrows(MocklessException.class, build::generate)
                .getMessage()
                .contains("whichever test"));
        assertEquals("[]", written());
    }

    @Test
    void nothingIsWrittenIfTheRunnerStepWasLeftOut() {
        build.endSearch();

        Steps.apply(build.job());

        assertEquals(Set.of("not-verified"), Set.copyOf(build.results().values()));
        assertEquals("[]", written());
    }

    @Test
    void aDryRunLeavesTheSourceTreeAlone() {
        build.options.put("dryRun", "true");

        build.generate();

        assertEquals(Set.of("staged"), Set.copyOf(build.results().values()));
        assertEquals("[]", written());
    }

    @Test
    void anEarlierFileIsReplacedIfItIsAsItWasRead() throws IOException {
        Path earlier = build.write("test/BMocklessTest.java", "earlier");
        fileOfB.put("replaces", Digest.of(Disk.read(earlier)));

        build.generate();

        assertEquals("// tests B", Files.readString(earlier));
    }

    @Test
    void aFileEditedOrCreatedDuringTheRunIsKept() throws IOException {
        fileOfB.put("replaces", Digest.of(new byte[0]));
        Path edited = build.write("test/BMocklessTest.java", "mine");
        build.write("test/CMocklessTest.java", "mine too");

        build.generate();

        assertEquals(Map.of("A", "written", "B", "destination-changed", "C", "destination-changed"), build.results());
        assertEquals("mine", Files.readString(edited));
    }

    @Test
    void aCompanionIsWrittenOrWithheldWithItsFile() {
        for (Map<String, Object> change : build.changes) {
            String name = change.get("testClass") + ".txt";
            Path staged = build.write("target/" + name, "broken");
            change.put("companions", List.of(Map.of("file", build.root.resolve("test/" + name), "staged", staged)));
        }
        whenBRuns(FAIL);
        build.write("test/CMocklessTest.txt", "mine");

        build.generate();

        assertEquals(Map.of("A", "written", "B", "fails-in-build", "C", "destination-changed"), build.results());
        assertEquals("[AMocklessTest.java, AMocklessTest.txt, CMocklessTest.txt]", written());
    }

    private void whenBRuns(String result) {
        build.outcome = (name, ours) -> name.equals("BMocklessTest") ? result : PASS;
    }

    private void checkOnlyBIsWithheld(String code) {
        build.generate();

        assertEquals(Map.of("A", "written", "B", code, "C", "written"), build.results());
        assertEquals("[AMocklessTest.java, CMocklessTest.java]", written());
    }

    private String written() {
        return Disk.filesBelow(build.root.resolve("test")).toString();
    }
}
