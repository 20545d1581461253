package dev.mocklesstester.it;

import static dev.mocklesstester.it.Text.assertHas;
import static dev.mocklesstester.it.Text.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reactors, multi-project builds and Java modules, across the supported JDKs and versions of Gradle. */
@Tag("slow")
class ManyModulesTest {
    private static final String BUDGET = "executionsPerClass=2000";

    @TempDir
    private Path temp;

    @Test
    void bothToolsWriteTheSameBytesAndGradleReusesItsConfigurationInOneDaemon() throws IOException {
        Project maven = Project.copy("reactor", temp);
        Project gradle = Project.copy("reactor", temp);

        Tool.MAVEN.generate(maven, BUDGET, "-T2");
        Tool.GRADLE.generate(gradle, BUDGET, "--configuration-cache", "--parallel");

        assertGainedTests(Tool.MAVEN, maven);
        assertGainedTests(Tool.GRADLE, gradle);
        for (String module : List.of("model", "billing", "web")) {
            assertEquals(maven.contents(module + "/src"), gradle.contents(module + "/src"));
        }
        String again = Tool.GRADLE
                .generate(gradle, BUDGET, "--configuration-cache", "--parallel")
                .output();
        assertHas(again, "Reusing configuration cache");
        assertEquals(maven.contents("billing/src"), gradle.contents("billing/src"));
    }

    @ParameterizedTest(name = "{0} on JDK {1} {2}")
    @CsvSource({"MAVEN, 11,", "MAVEN, 25,", "GRADLE, 25,", "GRADLE, 17, gradle-8"})
    void threeModulesGainTestsAndStayGreen(Tool tool, int jdk, String gradle) throws IOException {
        Project project = Project.copy("reactor", temp).on(Jdks.version(jdk));
        if (gradle != null) {
            project.withGradle(Jdks.TOOLS.resolve(gradle + "/bin/gradle"));
        }
        String trust = "-Djavax.net.ssl.trustStore=" + Path.of(System.getProperty("java.home"), "lib/security/cacerts");
        project.with("MAVEN_OPTS", trust);

        tool.generate(project, BUDGET);

        assertGainedTests(tool, project);
    }

    @ParameterizedTest
    @CsvSource({"MAVEN, -pl=billing, -am", "GRADLE, --classes=Billing, --info"})
    void aSelectorNeedMatchInOnlyOneModule(Tool tool, String first, String second) throws IOException {
        Project project = Project.copy("reactor", temp);

        String output =
                tool.generate(project, BUDGET, "classes=Billing", first, second).output();

        assertHas(output, "Skipped, as no class of model is selected");
        assertFalse(Files.exists(project.path("model/src/test")));
        tool.report(project, "billing").of("billing.Billing").assertCovered();

        String misspelt = tool.start(project, "classes=Invoice,Biling").fail().output();
        assertHas(misspelt, "\"Biling\"", "Did you mean billing.Billing");
        assertLacks(misspelt, "Running the existing tests", "Searching");
    }

    @ParameterizedTest(name = "{0} on JDK {1}")
    @CsvSource({"MAVEN, 17", "MAVEN, 25", "GRADLE, 17", "GRADLE, 25"})
    void aJavaModuleUsesOnlyWhatAnotherExports(Tool tool, int jdk) throws IOException {
        Project project = Project.copy("modular", temp).on(Jdks.version(jdk));

        tool.generate(project, BUDGET, "classes=Alarm,FixedHour");

        tool.report(project, "clock").of("clock.internal.FixedHour").assertCovered();
        String alarm = tool.report(project, "alarm").of("alarm.Alarm").assertCovered();
        assertHas(alarm, "Hour.of(");
        assertLacks(alarm, "FixedHour");
        tool.assertGreen(project);
    }

    /** A table of rows needs a module of JUnit's that this descriptor does not require. */
    @Test
    void mavenHoldsNewTestsToTheTestsOwnModuleDescriptor() throws IOException {
        Project project = Project.copy("modular", temp);
        project.write(
                "clock/src/test/java/module-info.java",
                "open module sample.clock { exports clock; requires org.junit.jupiter.api; }");
        project.write(
                "clock/src/main/java/clock/Days.java",
                "package clock; public final class Days { private Days() {} public static int twice(int n) { return 2 * n; }"
                        + " public static int in(int month) { switch (month) { case 1: return 31; case 2: return 28;"
                        + " case 4: return 30; case 13: return 5; case 14: return 6; default: return -1; } } }");

        project.generate(BUDGET, "classes=Days", "--projects=clock");

        assertHas(project.contents("clock/src/test/java").get("clock/DaysMocklessTest.java"), "Days.twice(");
        Tool.MAVEN.assertGreen(project, "--projects=clock");
    }

    @Test
    void gradleTakesAFakeFromTestFixturesAndWritesForAnotherSuite() throws IOException {
        Project project = Project.copy("suites", temp);

        Tool.GRADLE.generate(project, BUDGET);
        assertHas(Tool.GRADLE.report(project).of("suites.Exchange").assertCovered(), "new EuroRates()", "\"usual\"");
        assertEquals(2, project.contents("src/test").size(), "one test class and its record");

        Tool.GRADLE.generate(project, BUDGET, "testSuite=slowTest");
        assertHas(project.contents("src/slowTest/java").get("suites/ExchangeMocklessTest.java"), "\"slow\"");
        Tool.GRADLE.assertGreen(project, "slowTest");

        assertHas(Tool.GRADLE.start(project, "testSuite=fast").fail().output(), "Choose one of slowTest, test");
    }

    private static void assertGainedTests(Tool tool, Project project) throws IOException {
        tool.report(project, "model").of("model.Invoice").assertCovered();
        assertHas(tool.report(project, "billing").of("billing.Billing").assertCovered(), "new FakeInvoices(");
        tool.report(project, "web").of("web.InvoicePage").assertCovered();
        assertTrue(Files.exists(project.path("billing/src/test/java/billing/FakeInvoices.java")));
        tool.assertGreen(project);
    }
}
