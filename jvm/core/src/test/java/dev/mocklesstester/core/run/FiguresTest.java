package dev.mocklesstester.core.run;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonParser;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.Skip;
import dev.mocklesstester.core.job.SkipCode;
import dev.mocklesstester.core.report.Report;
import dev.mocklesstester.core.verify.Baseline;
import dev.mocklesstester.core.verify.Verdicts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What counts in a module's coverage and mutation score. */
class FiguresTest {
    private SampleBuild build;

    @BeforeEach
    void runOneLineOfAModule(@TempDir Path root) throws Exception {
        build = new SampleBuild(root);
        compile(
                "classes",
                build.write(
                        "src/Shop.java", "interface Shop { static void main(String[] a) {}\n static void shut() {} }"),
                build.write("src/Till.java", "interface Till { static void open() {} }"),
                build.write("src/Config.java", "interface Config { static void load() {} }"),
                build.write("target/generated/Stub.java", "interface Stub { static void call() {} }"));
        build.options.put(
                "baselineExec", ReportSample.record(root, "before.exec", "Shop").toString());
    }

    @Test
    void skippedClassesCountButGeneratedAndExcludedOnesDoNot() throws Exception {
        measured("Shop", 2, List.of());
        skipped("Till", 6);
        skipped("Config", 100);
        skipped("Stub", 1000);

        report();

        assertEquals(
                JsonParser.parseString("{total: 8, killed: 2, isLowerBound: false}"),
                build.report().get("mutation"));
        assertEquals(
                JsonParser.parseString("{covered: 1, total: 3}"),
                build.report().getAsJsonObject("after").get("line"));
        assertFalse(Files.readString(build.job().work().jacocoXml()).contains("Stub"));
    }

    @Test
    void theMutantsOfASkippedClassThatTestsRunMakeTheScoreALowerBound() {
        skipped("Shop", 4);

        report();

        assertEquals(
                JsonParser.parseString("{total: 4, killed: 0, isLowerBound: true}"),
                build.report().get("mutation"));
    }

    @Test
    void onlyAMutantThatMetTheTestsIsCalledAlive() {
        measured("Shop", 0, List.of(survivor(1, "alive"), survivor(2, "alive"), survivor(1, "untried")));

        report();

        List<String> statuses = new ArrayList<>();
        var mutation = build.report()
                .getAsJsonArray("classes")
                .get(0)
                .getAsJsonObject()
                .getAsJsonObject("mutation");
        mutation.getAsJsonArray("survivors")
                .forEach(it -> statuses.add(it.getAsJsonObject().get("status").getAsString()));
        assertEquals(List.of("alive", "uncovered", "untried"), statuses);
        String lines = "killed)\n  Alive: Shop#m, line 1: negated\n"
                + "  Reached by no test, or not tried against every test that reaches them: 2\n";
        assertTrue(build.console.text().contains(lines), build.console::text);
    }

    @Test
    void aThresholdThatCouldNotBeMeasuredFailsAndOneWithNothingToMissDoesNot() {
        build.options.putAll(Map.of("minMutation", "50", "minBranch", "50"));
        measured("Shop", 2, List.of());
        skipped("Till", null);

        report();

        assertEquals(
                JsonParser.parseString("[{option: minBranch, minimum: 50, actual: null, met: true},"
                        + " {option: minMutation, minimum: 50, actual: null, met: false}]"),
                build.report().get("thresholds"));
        String failure = build.report().get("failures").getAsString();
        assertTrue(failure.startsWith("-Dmockless.minMutation could not be measured: the mutants of Till"), failure);
    }

    @Test
    void aClassThatJacocoCannotReadFailsAThresholdOfCoverage() {
        build.options.put("minLine", "1");
        build.write("classes/Future.class", "not a class file");

        report();

        assertTrue(build.report()
                .get("failures")
                .getAsString()
                .contains("could not be measured: JaCoCo cannot read Future"));
    }

    @Test
    void theMethodsOfTestsThatTheRecordedRunLeftOutAreKnownWhetherOwnOrInherited() throws Exception {
        compile(
                "test-classes",
                build.write(
                        "test/ShopTest.java",
                        "class ShopTest extends Base { public static void main(String[] a) { quick(); }"
                                + " static void quick() {} static void tagged() {} }"
                                + " class Base { static void inherited() {} }"));
        Path exec = ReportSample.record(build.root, "tests.exec", "-cp", "test-classes", "ShopTest");
        build.options.put("baselineExec", exec.toString());

        Baseline.measure(build.job(), build);

        assertEquals(
                Set.of("Base#inherited", "ShopTest#inherited", "ShopTest#tagged"),
                Baseline.read(build.job().work()).notRun);
    }

    private void compile(String folder, Path... sources) {
        List<String> arguments =
                new ArrayList<>(List.of("-d", build.root.resolve(folder).toString()));
        List.of(sources).forEach(source -> arguments.add(source.toString()));
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)));
    }

    private void measured(String name, int killed, List<Object> survivors) {
        Object score = Map.of("total", killed + survivors.size(), "killed", killed, "survivors", survivors);
        skipped(name, null).putAll(Map.of("mutationBefore", score, "mutation", score));
    }

    private Map<String, Object> skipped(String name, Integer unmetMutants) {
        Map<String, Object> result =
                new HashMap<>(Map.of("class", name, "skipped", new Skip(SkipCode.BLOCKED, "why.", "Next.")));
        result.put("unmetMutants", unmetMutants);
        build.classes.add(result);
        return result;
    }

    private static Object survivor(int line, String status) {
        return Map.of("class", "Shop", "method", "m", "line", line, "change", "negated", "status", status);
    }

    private void report() {
        Job job = build.job();
        job.project().generatedSourceRoots = List.of(build.root.resolve("target/generated"));
        job.excludeFromCoverage("Config"::equals);
        Baseline.measure(job, build);
        build.endSearch();
        Report.write(job, Verdicts.read(job.work()));
    }
}
