package dev.mocklesstester.core.report;

import static dev.mocklesstester.core.report.MarkdownText.cell;
import static dev.mocklesstester.core.report.MarkdownText.code;
import static dev.mocklesstester.core.report.MarkdownText.prose;

import dev.mocklesstester.core.BuildTool;
import dev.mocklesstester.core.Wording;
import dev.mocklesstester.core.engine.Finding;
import dev.mocklesstester.core.engine.Mutation.Score;
import dev.mocklesstester.core.engine.Ratio;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.SkipCode;
import dev.mocklesstester.core.report.Coverage.Figures;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;

/** {@code summary.md}, for the description of a pull request. Every list is cut short, as GitHub limits its length. */
final class Markdown {
    private static final int MOST_ROWS = 25;
    private static final int MOST_ITEMS = 10;
    private static final String COLUMNS = " | New tests | Lines | Branches | Mutants killed |\n|---|--:|--:|--:|--:|";

    private final BuildTool tool;
    private final List<Report> modules;
    private final Totals totals;
    private final List<String> blocks = new ArrayList<>();

    private Markdown(BuildTool tool, List<Report> modules) {
        this.tool = tool;
        this.modules = modules;
        this.totals = new Totals(modules);
    }

    static void write(Path file, BuildTool tool, List<Report> modules) {
        Markdown markdown = new Markdown(tool, modules);
        markdown.heading();
        markdown.failures();
        markdown.modules();
        markdown.findings();
        markdown.uncoveredChanges();
        markdown.classes();
        markdown.missedLines();
        markdown.skips();
        markdown.closing();
        Disk.writeText(file, String.join("\n\n", markdown.blocks) + "\n");
    }

    private void heading() {
        String tests = totals.tests == 0
                ? "no new tests"
                : Wording.count(totals.tests, "new test") + " for " + Wording.count(tested().size(), "class");
        blocks.add("## MocklessTester: " + tests + (totals.dryRun ? " (dry run)" : ""));
    }

    private void failures() {
        List<String> failures = new ArrayList<>();
        modules.forEach(module -> module.failures.forEach(
                it -> failures.add("- **Failed** in " + code(module.module) + ": " + text(it))));
        list("", failures, MOST_ITEMS, Function.identity());
    }

    private void modules() {
        list("| Module" + COLUMNS, modules, MOST_ROWS, module -> row(cell(module.module), new Totals(List.of(module))));
        if (modules.size() > 1) {
            int table = blocks.size() - (modules.size() > MOST_ROWS ? 2 : 1);
            blocks.set(table, blocks.get(table) + "\n" + row("**Whole build**", totals));
        }
    }

    private void findings() {
        List<Finding> open = all(Report::openFindings);
        list(
                "### " + Wording.count(open.size(), "finding") + "\n",
                open,
                MOST_ITEMS,
                finding -> "- "
                        + code(finding.place()) + finding.verb() + code(finding.contract) + ": " + text(finding.clause)
                        + "\n  "
                        + code(finding.message) + " (" + code(finding.id) + ")");
        int suppressed = all(Report::findings).size() - open.size();
        if (suppressed > 0) {
            blocks.add(Wording.count(suppressed, "suppressed finding") + " in the report.");
        }
    }

    private void classes() {
        List<ClassReport> tested = tested();
        tested.sort(Comparator.comparing(entry -> entry.before.line.covered - entry.after.line.covered));
        list(
                "### New tests\n\n| Class" + COLUMNS,
                tested,
                MOST_ROWS,
                entry -> row(
                        cell(entry.name),
                        entry.tests,
                        entry.before,
                        entry.after,
                        entry.mutation == null ? "-" : change(entry.mutationBefore, entry.mutation.score())));
    }

    private void uncoveredChanges() {
        List<MissedLines.Lines> changes =
                all(module -> module.uncoveredChanges == null ? List.of() : module.uncoveredChanges);
        list(
                "### " + Wording.count(MissedLines.Lines.count(changes), "changed line") + " that no test covers\n",
                changes,
                MOST_ROWS,
                lines -> "- " + code(lines.name) + ": " + Wording.excerpt(lines.ranges()));
        if (changes.isEmpty() && modules.stream().anyMatch(module -> module.uncoveredChanges != null)) {
            blocks.add("Tests cover every changed line of the selected classes.");
        }
    }

    private void missedLines() {
        list(
                "### Lines still missed\n",
                MissedLines.join(all(module -> module.missedLines)),
                MOST_ITEMS,
                cause -> "- **" + Wording.count(cause.lines, "line") + "**, " + code(cause.code) + ", in "
                        + code(cause.first().name) + cause.others() + ": " + text(cause.first().reason) + " "
                        + step(cause.first().nextStep));
    }

    private void skips() {
        Collection<List<ClassReport>> groups = ClassReport.groupSkipped(all(module -> module.classes));
        list("### No new tests\n", List.copyOf(groups), MOST_ROWS, entries -> {
            ClassReport first = entries.get(0);
            if (first.isSkippedAs(SkipCode.UNCHANGED)) {
                return "- " + Wording.count(entries.size(), "unchanged class");
            }
            return "- " + code(first.skipped.code.toString()) + ", " + code(first.name)
                    + (entries.size() > 1 ? " and " + (entries.size() - 1) + " more" : "") + ": "
                    + text(first.skipped.reason) + " " + step(first.skipped.nextStep);
        });
    }

    private void closing() {
        List<String> failing = all(module -> List.copyOf(module.failingExistingTests));
        list("### Existing tests that already failed\n", failing, MOST_ITEMS, test -> "- " + code(test));
        if (modules.stream().anyMatch(module -> module.llm != null)) {
            blocks.add(String.format(Locale.ROOT, "The model took %,d tokens", totals.tokens)
                    + (totals.cost == null ? "." : String.format(Locale.ROOT, ", at a cost of %.4f.", totals.cost)));
        }
        if (totals.tests > 0) {
            blocks.add("An assertion records what the code does, which may not be what it should do. Read the tests"
                    + " before you merge them.");
        }
    }

    /** Adds a list under its heading, cut to {@code most} items. An empty list adds nothing, not even the heading. */
    private <T> void list(String head, List<T> items, int most, Function<T, String> line) {
        if (!items.isEmpty()) {
            blocks.add((head + "\n" + items.stream().limit(most).map(line).collect(Collectors.joining("\n"))).strip());
        }
        if (items.size() > most) {
            blocks.add("… and " + (items.size() - most) + " more in `index.html`.");
        }
    }

    private List<ClassReport> tested() {
        return all(module -> module.classes).stream()
                .filter(entry -> entry.tests > 0)
                .collect(Collectors.toList());
    }

    private <T> List<T> all(Function<Report, List<T>> part) {
        return modules.stream().flatMap(module -> part.apply(module).stream()).collect(Collectors.toList());
    }

    private String step(String nextStep) {
        return MarkdownText.step(tool.spell(nextStep));
    }

    private String text(String sentence) {
        return prose(tool.spell(sentence));
    }

    private static String row(String name, Totals of) {
        return row(name, of.tests, of.before, of.after, change(of.mutationBefore, of.mutation));
    }

    private static String row(String name, int tests, Figures before, Figures after, String mutants) {
        return "| "
                + String.join(
                        " | ",
                        name,
                        String.valueOf(tests),
                        change(before.line, after.line),
                        change(before.branch, after.branch),
                        mutants)
                + " |";
    }

    private static String change(Ratio before, Ratio after) {
        return change(before.percent(), after.percent());
    }

    private static String change(Score before, Score after) {
        return after.total == 0
                ? "-"
                : change(MutationSummary.percent(before), MutationSummary.percent(after))
                        .replace(">=", "≥");
    }

    private static String change(String before, String after) {
        return before.equals(after) ? after : before + " → **" + after + "**";
    }
}
