package dev.mocklesstester.core.run;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.engine.Compared;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.WorkFolder;
import dev.mocklesstester.core.report.DiffReport;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiffReportTest {
    @TempDir
    Path root;

    @Test
    void theConsoleGroupsTheDifferencesAndAccountsForTheOtherLines() {
        SampleBuild build = new SampleBuild(root);

        report(build, sample(build, "tea"));

        assertEquals(
                String.join(
                        "\n",
                        "",
                        "WARNING 3 differences from main (1a2b3c4), with 1 new crash.",
                        "WARNING   src/Cart.java:2-3 (total): new crash in shop.Cart#total, changed result in shop.Cart#total",
                        "WARNING   Not traced to a changed line: changed state in shop.Cart#total",
                        "Changed lines that were run, with no difference seen:",
                        "  src/Cart.java:5 (total) in 1200 runs",
                        "Changed lines that were never reached:",
                        "  shop.Cart#total",
                        "Notes:",
                        "  tea",
                        "Each new crash has a failing test in target/mocklesstester/diff/tests",
                        "If the new behaviour is meant, -Dmockless.accept=true adds its tests to the suite.",
                        "Report: target/mocklesstester/diff/index.html"),
                build.console.text());
    }

    @Test
    void noDifferenceIsToldApartFromNoChange() {
        SampleBuild build = new SampleBuild(root);
        Compared result = sample(build, "tea");
        result.differences = List.of();
        assertTrue(report(build, result).contains("That is no proof"));

        result.changes = List.of();
        assertTrue(report(build, result).contains("The compiled code is the same"));
    }

    @Test
    void theUsersTextStaysText() {
        SampleBuild build = new SampleBuild(root);

        String markdown = report(build, sample(build, "a  b\n```\n</script><img> @all"));

        assertTrue(markdown.contains("\n````java\n"), markdown);
        assertTrue(markdown.contains("\n// was: a  b ``` </script><img> @all\n"), markdown);
        assertTrue(markdown.endsWith("`</script><img>` `@all`\n"), markdown);
        assertFalse(
                Disk.readText(build.job().work().diff().resolve("index.html")).contains("<img>"));
    }

    @Test
    void theMarkdownFitsIntoACommentAndStillListsWhatWasNotReached() {
        SampleBuild build = new SampleBuild(root);
        Compared result = sample(build, "long ".repeat(500));
        result.differences = Collections.nCopies(500, result.differences.get(0));

        String markdown = report(build, result);

        assertTrue(markdown.length() < 65_536);
        assertTrue(markdown.contains("never reached") && markdown.contains("There is more than fits here"));
    }

    @Test
    void differencesFailTheBuildOnlyOnRequestAndAfterAllModulesAreInTheSummary() {
        SampleBuild same = new SampleBuild(root.resolve("same"));
        SampleBuild changed = new SampleBuild(root.resolve("changed"));
        Compared nothing = new Compared();
        nothing.before = "main";
        same.options.put("failOnDifferences", "true");
        report(same, nothing);
        report(changed, sample(changed, "tea"));
        finish(same, changed);
        Disk.delete(root.resolve("mocklesstester"));

        changed.options.put("failOnDifferences", "true");
        String message = assertThrows(MocklessException.class, () -> finish(same, changed))
                .getMessage();

        assertTrue(message.startsWith("sample: 3 differences"), message);
        String markdown = Disk.readText(root.resolve("mocklesstester/diff/summary.md"));
        assertTrue(markdown.matches("(?s).*New crash.*The compiled code is the same.*"), markdown);
    }

    @Test
    void aJarThatFitsNoModuleIsAnError() {
        SampleBuild build = new SampleBuild(root);
        build.options.put("against", "other.jar");

        assertTrue(assertThrows(MocklessException.class, () -> finish(build))
                .getMessage()
                .contains("no class in common"));
    }

    @Test
    void exactlyOneOldSideIsNeeded() {
        SampleBuild build = new SampleBuild(root);
        Supplier<String> refusal = () -> assertThrows(MocklessException.class, () -> Diff.prepare(build.job()))
                .getMessage();

        assertTrue(refusal.get().startsWith("diff needs an old side"));
        build.options.putAll(Map.of("since", "main", "against", "old.jar"));
        assertTrue(refusal.get().contains("Remove one"));
    }

    /** Three differences and three changes, with this text wherever the user's code has a say. */
    static Compared sample(SampleBuild build, String text) {
        build.write("src/Cart.java", "class Cart {\n  int a;\n  int b;\n\n  int c; // " + text + "\n}\n");
        Compared result = new Compared();
        result.before = "main (1a2b3c4)";
        result.notes = List.of(text);
        result.changes = List.of(
                change(Compared.Status.DIFFERS, 2, 3),
                change(Compared.Status.NO_DIFFERENCE_SEEN, 5, 5),
                change(Compared.Status.NOT_REACHED, null, null));
        result.differences = List.of(
                difference(Compared.Kind.NEW_CRASH, List.of(0), text),
                difference(Compared.Kind.STATE, List.of(), text),
                difference(Compared.Kind.RESULT, List.of(0), text));
        return result;
    }

    /** Returns the Markdown. */
    static String report(SampleBuild build, Compared result) {
        Job job = build.job();
        Json.write(Compared.file(job.work()), result);
        DiffReport.write(job);
        return Disk.readText(job.work().diff().resolve("summary.md"));
    }

    private void finish(SampleBuild... modules) {
        Stream.of(modules).forEach(module -> module.job().save());
        List<WorkFolder> folders =
                Stream.of(modules).map(module -> module.job().work()).collect(Collectors.toList());
        DiffReport.finish(root, new WorkFolder(root), folders, modules[0].console);
    }

    private static Compared.Change change(Compared.Status status, Integer firstLine, Integer lastLine) {
        Compared.Change change = new Compared.Change();
        change.className = "shop.Cart";
        change.method = "total";
        change.file = firstLine == null ? null : "src/Cart.java";
        change.firstLine = firstLine;
        change.lastLine = lastLine;
        change.status = status;
        change.runs = 1200;
        return change;
    }

    private static Compared.Difference difference(Compared.Kind kind, List<Integer> changes, String text) {
        Compared.Difference difference = new Compared.Difference();
        difference.kind = kind;
        difference.className = "shop.Cart";
        difference.method = "total";
        difference.changes = changes;
        difference.example = "Cart cart = new Cart(\"" + text + "\");";
        difference.expression = "cart.total()";
        difference.was = text;
        difference.now = "590";
        difference.test = "diff/tests/CartTest.java";
        difference.testSource = "// " + text;
        difference.canBeAccepted = kind != Compared.Kind.NEW_CRASH;
        return difference;
    }
}
