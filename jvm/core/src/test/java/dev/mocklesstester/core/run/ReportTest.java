package dev.mocklesstester.core.run;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.mocklesstester.core.job.Skip;
import dev.mocklesstester.core.job.SkipCode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
    @TempDir
    Path root;

    @Test
    void figuresComeFromRealExecutionData() throws Exception {
        SampleBuild build = new SampleBuild(root);
        Path sign = build.write(
                "src/Sign.java",
                String.join(
                        "\n",
                        "interface Sign {",
                        "    static void main(String[] args) {",
                        "        if (args.length > 0) {",
                        "            Helper.help();",
                        "        }",
                        "    }",
                        "}",
                        "interface Helper { static void help() {} }"));
        assertEquals(
                0,
                ToolProvider.getSystemJavaCompiler().run(null, null, null, "-d", root + "/classes", sign.toString()));
        build.options.put(
                "baselineExec", ReportSample.record(root, "before.exec", "Sign").toString());
        build.stage("Sign").put("exec", ReportSample.record(root, "ours.exec", "Sign", "argument"));
        build.classes.get(0).put("notes", List.of("remark"));
        build.classes.add(Map.of(
                "class",
                "Helper",
                "skipped",
                new Skip(SkipCode.NO_INSTANCE, "nothing makes one.", "Pass {option:fakes=true}.")));

        build.generate();

        JsonObject entry = build.report().getAsJsonArray("classes").get(0).getAsJsonObject();
        entry.keySet().retainAll(Set.of("before", "after", "dlc", "tlc", "depLc", "notes"));
        assertEquals(
                JsonParser.parseString("{before: {line: {covered: 2, total: 3}, branch: {covered: 1, total: 2}},"
                        + " after: {line: {covered: 3, total: 3}, branch: {covered: 2, total: 2}},"
                        + " dlc: 3, tlc: 4, depLc: 1, notes: [remark]}"),
                entry);
        assertTrue(build.report().toString().contains("Pass -Dmockless.fakes=true."));
        assertTrue(Files.readString(build.job().work().jacocoXml())
                .contains("<counter type=\"LINE\" missed=\"0\" covered=\"4\"/>"));
        assertTrue(Files.exists(build.job().work().jacocoHtml().resolve("default/Sign.java.html")));
        assertEquals(
                List.of(
                        "Verifying 1 file with the build's compiler and runner",
                        "",
                        "Skipped Helper [no-instance]: nothing makes one.",
                        "  Pass -Dmockless.fakes=true.",
                        "",
                        "Class         Tests         Lines      Branches",
                        "Sign              1   66% -> 100%   50% -> 100%",
                        "Whole module      1   50% -> 100%   50% -> 100%",
                        "",
                        "Wrote 1 test in 1 file under test",
                        "Report: target/mocklesstester/index.html, and beside it summary.md, report.json and jacoco.xml"),
                build.console.lines);
    }

    @Test
    void missedLinesAreRankedByCauseAndChangedOnesAreListed() throws Exception {
        SampleBuild build = new SampleBuild(root);
        Path source = build.write(
                "src/Sign.java",
                String.join(
                        "\n",
                        "interface Sign {",
                        "    static void main(String[] args) {}",
                        "    static void shown() {}",
                        "    static void exits() {",
                        "        System.exit(1);",
                        "    }",
                        "}"));
        assertEquals(
                0,
                ToolProvider.getSystemJavaCompiler().run(null, null, null, "-d", root + "/classes", source.toString()));
        build.stage("Sign").put("exec", ReportSample.record(root, "ours.exec", "Sign"));
        Map<String, Object> gap = Map.of(
                "code", "blocked", "reason", "it exits.", "nextStep", "Throw.", "methods", List.of("Sign#exits()V"));
        build.classes.get(0).putAll(Map.of("gaps", List.of(gap), "changedLines", List.of(List.of(2, 5))));

        build.generate();

        assertEquals(
                JsonParser.parseString("{code: blocked, lines: 2,"
                        + " classes: [{class: Sign, lines: [5, 6], reason: 'it exits.', nextStep: 'Throw.'}]}"),
                build.report().getAsJsonArray("missedLines").get(0));
        assertEquals(
                JsonParser.parseString("[{class: Sign, lines: [3, 5]}]"),
                build.report().get("uncoveredChanges"));
        String console = String.join("\n", build.console.lines);
        assertTrue(
                console.contains("  2 lines [blocked] in Sign: it exits.\n    Throw.\n  1 line [no-good-test] in Sign"),
                console);
        assertTrue(console.contains("No test covers 2 changed lines:\n  Sign: 3, 5"), console);
        String summary = Files.readString(build.job().work().root().resolve("summary.md"));
        assertTrue(summary.contains("- **2 lines**, `blocked`, in `Sign`: it exits. Throw."), summary);
        assertTrue(summary.contains("### 2 changed lines that no test covers\n\n- `Sign`: 3, 5"), summary);
    }

    @Test
    void aProfileThatCannotBeTakenCostsOnlyItsField() {
        SampleBuild build = new SampleBuild(root);
        build.stage("Sign");
        build.write("target/mocklesstester/test-comparison.json/in-the-way", "");

        build.generate();

        assertEquals(Map.of("Sign", "written"), build.results());
        assertTrue(build.report().get("testProfile").isJsonNull());
        assertTrue(build.report().get("notes").toString().contains("The report has no testProfile: "));
    }

    @Test
    void theKillsOfAWithheldFileDoNotCount() {
        SampleBuild build = new SampleBuild(root);
        build.stage("A");
        build.stage("B");
        build.write("target/mocklesstester/staged/BMocklessTest.java", "broken");
        for (Map<String, Object> result : build.classes) {
            Object survivor = Map.of("class", result.get("class"), "method", "m", "line", 7, "change", "negated");
            result.put(
                    "mutationBefore",
                    Map.of("total", 2, "killed", 1, "isLowerBound", true, "survivors", List.of(survivor)));
            result.put("mutation", Map.of("total", 2, "killed", 2, "isLowerBound", false, "survivors", List.of()));
        }

        build.generate();

        String summary = "Mutation score: >=50% -> >=75% (3 of 4 killed); >= marks a lower bound\n"
                + "  Alive: B#m, line 7: negated\n";
        assertTrue(build.console.text().contains(summary), build.console::text);
        JsonObject withheld = build.report().getAsJsonArray("classes").get(1).getAsJsonObject();
        assertEquals(
                JsonParser.parseString("{total: 2, killed: 1, isLowerBound: true}"), withheld.get("mutationBefore"));
        assertEquals(1, withheld.getAsJsonObject("mutation").get("killed").getAsInt());
    }
}
