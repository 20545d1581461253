package dev.mocklesstester.it;

import static dev.mocklesstester.it.Text.assertHas;
import static dev.mocklesstester.it.Text.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Options that do not get in each other's way share one run. */
class OptionsTest {
    private static final String RAN = "target/existing-test-ran";
    private static final String[] SHARED = {
        "classes=shop.Disc*,Gree*,Mailer,Warehouse",
        "exclude=Greeter",
        "executionsPerClass=300",
        "seed=7",
        "workerHeap=64m",
        "testSuffix=MadeTest",
        "tag=made",
        "neverCall=Mailer#send",
        "stateDir=cache"
    };

    @TempDir
    private static Path temp;

    private static Project project;
    private static Map<String, String> sources;
    private static Build build;
    private static Report report;

    @BeforeAll
    static void generate() throws IOException {
        project = Project.copy("shop", temp);
        sources = project.contents("src");
        build = project.generate(sharedAnd("dryRun=true", "workers=1"));
        report = project.report();
    }

    @Test
    void classesAndExcludeChooseTheTargets() {
        assertEquals(Set.of("shop.Discount", "shop.Mailer", "shop.Warehouse"), report.classes.keySet());
    }

    @Test
    void dryRunStagesAndLeavesTheSourceTreeAlone() {
        assertEquals("staged", report.of("shop.Discount").text("status"));
        assertEquals(sources, project.contents("src"));
    }

    @Test
    void testSuffixAndTagMarkTheClass() {
        assertHas(report.of("shop.Discount").source(), "class DiscountMadeTest", "@Tag(\"made\")");
    }

    @Test
    void neverCallKeepsTestsFromAMethodAndFromItsCallers() {
        assertHas(report.of("shop.Mailer").source(), ".isAddress(");
        assertLacks(report.of("shop.Mailer").source(), ".send(", ".remind(");
    }

    @Test
    void workerHeapLimitsWhatCanRun() {
        assertHas(report.of("shop.Warehouse").source(), ".fits(");
        assertLacks(report.of("shop.Warehouse").source(), ".shelves(");
    }

    @Test
    void workersSetsHowManySearch() {
        assertHas(build.output(), "1 worker");
    }

    @Test
    void stateDirMovesTheStateWhichIgnoresItself() {
        // The root of this build is the folder of the parent POM.
        assertTrue(Files.exists(project.path("../cache/.gitignore")));
        assertFalse(Files.exists(project.path("../.mocklesstester")));
    }

    @Test
    void existingTestsRunFirstAndOnlyWhatAddsToThemIsKept() {
        assertTrue(Files.exists(project.path(RAN)));
        assertEquals(2, report.of("shop.Discount").number("before.branch.covered"));
        assertLacks(report.of("shop.Discount").assertCovered(), ".percent(");
    }

    @Test
    void theReportsGiveCoverageAsJacocoCountsIt() throws IOException {
        Report.Entry discount = report.of("shop.Discount");
        assertEquals(2, discount.number("dlc"));
        assertEquals(discount.number("tlc") - discount.number("dlc"), discount.number("depLc"));
        assertHas(Files.readString(project.path("target/mocklesstester/jacoco.xml")), "shop/Discount");
        assertTrue(Files.exists(project.path("target/mocklesstester/jacoco/index.html")));
        assertHas(report.json.get("guardLayers").toString(), "agent");
    }

    @Test
    void oneSeedAndBudgetGiveTheSameBytesInOutputDirFromAGivenBaseline() throws IOException {
        Project other = Project.copy("shop", temp);
        Path baseline = project.path("target/mocklesstester/baseline/jacoco.exec");

        other.generate(sharedAnd("outputDir=src/made/java", "workers=2", "baselineExec=" + baseline));

        assertEquals(project.contents("target/mocklesstester/staged"), other.contents("src/made/java"));
        assertEquals(project.contents("src/test"), other.contents("src/test"));
        assertFalse(Files.exists(other.path(RAN)));
    }

    @Test
    @Tag("slow")
    void ignoreExistingTestsNeitherRunsNorCountsThemWithinSecondsPerClass() throws IOException {
        Project other = Project.copy("shop", temp);

        other.generate("classes=Discount", "ignoreExistingTests=true", "secondsPerClass=10", "maxMinutes=0");

        assertFalse(Files.exists(other.path(RAN)));
        assertEquals(0, other.report().of("shop.Discount").number("before.line.covered"));
        assertHas(other.report().of("shop.Discount").assertCovered(), ".percent(");
    }

    @Test
    @Tag("slow")
    void maxMinutesEndsTheRunAndSaysWhatIsLeft() throws IOException {
        Project other = Project.copy("shop", temp);

        String output = other.generate("maxMinutes=0.0001", "workers=1", "ignoreExistingTests=true")
                .output();

        assertHas(output, "[out-of-time]", "-Dmockless.maxMinutes");
        // However short the limit, each worker has one turn.
        Stream<Report.Entry> classes = other.report().classes.values().stream();
        assertEquals(
                3,
                classes.filter(entry -> entry.json.toString().contains("out-of-time"))
                        .count());
    }

    @Test
    void skipDoesNothing() throws IOException {
        Project other = Project.copy("shop", temp);

        other.generate("skip=true");

        assertFalse(Files.exists(other.path("target/mocklesstester")));
        assertEquals(sources, other.contents("src"));
    }

    @Test
    void aBadValueIsNamed() throws IOException {
        String output = Project.copy("shop", temp)
                .start("generate", "workers=many")
                .fail()
                .output();

        assertHas(output, "mockless.workers", "many");
    }

    private static String[] sharedAnd(String... more) {
        return Stream.concat(Stream.of(SHARED), Stream.of(more)).toArray(String[]::new);
    }
}
