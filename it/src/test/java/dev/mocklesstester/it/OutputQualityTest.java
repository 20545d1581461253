package dev.mocklesstester.it;

import static dev.mocklesstester.it.Text.assertHas;
import static dev.mocklesstester.it.Text.assertLacks;
import static dev.mocklesstester.it.Text.assertNoMatch;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One run on code that tempts a generator into flaky, disturbing or empty tests. */
class OutputQualityTest {
    private static Project project;
    private static Build build;
    private static Report report;

    @BeforeAll
    static void generate(@TempDir Path temp) throws IOException {
        project = Project.copy("unstable", temp);
        build = project.generate("executionsPerClass=1500");
        report = project.report();
    }

    @Test
    void everyClassWithoutTestsHasACodeAReasonAndANextStep() {
        assertEquals(0, report.of("drift.Unreachable").tests());
        report.classes.values().stream().filter(entry -> entry.tests() == 0).forEach(entry -> {
            assertFalse(entry.text("skipped.reason").isBlank());
            assertHas(build.output(), "[" + entry.text("skipped.code") + "]");
            // A step may hold a class to paste, and the build puts its own prefix before each line.
            assertHas(build.output(), entry.text("skipped.nextStep").split("\n+"));
        });
        assertLacks(build.output() + report.json, "{option:");
    }

    @Test
    void aSelectorThatMatchesNothingFailsWithNearMatches(@TempDir Path temp) throws IOException {
        Project misspelt = Project.copy("shop", temp);

        String output = misspelt.start("generate", "classes=Discuont", "ignoreExistingTests=true")
                .fail()
                .output();

        assertHas(output, "Discuont", "Discount");
    }

    @Test
    void aTestThatFailsOnlyUnderTheBuildsRunnerIsWithheld() {
        assertEquals("withheld", report.of("drift.Runner").text("status"));
        assertEquals("fails-in-build", report.of("drift.Runner").text("skipped.code"));
        assertFalse(Files.exists(project.path("src/test/java/drift/RunnerMocklessTest.java")));
    }

    @Test
    void aTestThatTheBuildsPatternsWouldNotFindIsWithheld(@TempDir Path temp) throws IOException {
        Project shop = Project.copy("shop", temp);

        shop.generate("classes=Greeter", "testSuffix=Check", "executionsPerClass=200", "ignoreExistingTests=true");

        assertEquals("not-run-by-build", shop.report().of("shop.Greeter").text("skipped.code"));
        assertEquals(
                Set.of("shop/DiscountTest.java"), shop.contents("src/test/java").keySet());
    }

    @Test
    void noTestChangesStaticStateAPropertyOrTheLocale() {
        String source = report.of("drift.Settings").source();
        assertHas(source, ".steady(");
        assertLacks(source, ".disableRetries(", ".goOffline(", ".speakKorean(");
    }

    @Test
    void noAssertionIsOnHashesOrderTimeLocaleCharsetOrChance() {
        String source = report.of("drift.Moving").source();
        assertHas(source, ".steady(");
        assertNoMatch(
                source,
                "assert(Equals|True|False)\\(.*\\.(identity|hashOrder|saltedOrder|clock|year|upperCase|decimal|epoch"
                        + "|encodedLength|coin|id)\\(");
        assertLacks(source, "Object@", "SECONDS", "left", "TITLE", "0.5", "1970");
    }

    @Test
    void noAssertionHoldsAPathOfThisMachine() {
        assertLacks(report.of("drift.Moving").source(), "sample ", "scratch");
    }

    @Test
    void onlyDeliberateExceptionsAreExpected() {
        String source = report.of("drift.Inputs").source();
        assertHas(source, "age must not be negative", ".precondition(");
        assertNoMatch(source, "assertThrows\\([^;]*careless");
    }

    @Test
    void everyTestAssertsSomething() {
        testMethods().forEach(method -> assertHas(method, "assert"));
    }

    @Test
    void namesTellTheBehaviourAndValuesArePlain() {
        testMethods().forEach(method -> {
            assertNoMatch(method, "void test\\w*\\(|\\b(string|int|object|var)\\d+\\b");
            assertNoMatch(method, "\\d{5}|\\\\u");
            assertTrue(method.lines().count() < 15, method);
        });
    }

    /** With this seed, a program shrinks to one that ends with a call whose result cannot be asserted. */
    @Test
    void valuesArePlainThoughTheShortestProgramIsNoTest(@TempDir Path temp) throws IOException {
        Project other = Project.copy("unstable", temp);

        other.generate("classes=Moving", "executionsPerClass=1500", "seed=2");

        String source = other.report().of("drift.Moving").source();
        assertHas(source, "assertEquals(1, moving.steady(", "assertEquals(0, moving.steady(");
        assertNoMatch(source, "steady\\((?!(-1|\\d{1,2})\\))");
    }

    @Test
    void noTwoTestsHaveOneBody() {
        List<String> bodies = testMethods()
                .map(method -> method.substring(method.indexOf('{')))
                .collect(Collectors.toList());
        assertEquals(Set.copyOf(bodies).size(), bodies.size(), bodies::toString);
    }

    @Test
    void thePlainBuildIsGreenInAnotherLocaleZoneAndCharset() throws IOException {
        Build elsewhere = project.test(
                "-Duser.language=az", "-Duser.country=AZ", "-Duser.timezone=Asia/Tokyo", "-Dfile.encoding=ISO-8859-1");

        assertEquals(report.cases() + 1, elsewhere.testsPassed());
    }

    private static Stream<String> testMethods() {
        return report.classes.values().stream()
                .filter(entry -> entry.tests() > 0)
                .flatMap(entry -> Stream.of(entry.source().split("@(Parameterized)?Test\\b"))
                        .skip(1))
                .map(method -> method.substring(0, method.indexOf("\n    }")));
    }
}
