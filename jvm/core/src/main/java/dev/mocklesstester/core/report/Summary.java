package dev.mocklesstester.core.report;

import dev.mocklesstester.core.Console;
import dev.mocklesstester.core.Wording;
import dev.mocklesstester.core.engine.Finding;
import dev.mocklesstester.core.engine.Ratio;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.SkipCode;
import dev.mocklesstester.core.options.Option;
import dev.mocklesstester.core.report.ClassReport.Status;
import dev.mocklesstester.core.report.Coverage.Figures;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The closing lines of a run. They stay short on a large module, and {@code report.json} has the rest. */
final class Summary {
    private static final int MOST_ROWS = 25;
    private static final int MOST_EXPLAINED_PER_CODE = 3;
    private static final int MOST_CAUSES = 5;
    private static final int MOST_FINDINGS = 10;
    private static final List<String> KERNEL_LAYERS = List.of("landlock", "seccomp");
    private static final String WHOLE_MODULE = "Whole module";

    private Summary() {}

    static void print(Job job, Report report) {
        Console console = job.console();
        console.info("");
        if (!report.failingExistingTests.isEmpty()) {
            console.warn("Existing tests that failed before any was generated: "
                    + Wording.some(report.failingExistingTests));
        }
        report.notes.forEach(console::warn);
        warnOfMissingLayers(console, report.guardLayers);
        explainSkips(console, report.classes);
        report.classes.stream()
                .filter(entry -> entry.limited != null)
                .limit(MOST_EXPLAINED_PER_CODE)
                .forEach(entry -> console.info("Partly tested " + entry.name + " [" + entry.limited.code + "]: "
                        + entry.limited.reason + "\n  " + entry.limited.nextStep));
        List<ClassReport> tested =
                report.classes.stream().filter(entry -> entry.tests > 0).collect(Collectors.toList());
        table(console, report, tested);
        MutationSummary.print(console, report);
        console.info("");
        missedLines(console, report);
        findings(job, report);
        ModelSummary.print(job, report);
        String written = Wording.count(report.tests, "test") + " in " + Wording.count(tested.size(), "file");
        long fakes = tested.stream()
                .flatMap(entry -> entry.fakeFiles.stream())
                .distinct()
                .count();
        written += fakes == 0 ? "" : ", and " + Wording.count(fakes, "fake") + " that they share,";
        if (tested.isEmpty()) {
            console.info("No tests were written.");
        } else if (report.dryRun) {
            console.info("Dry run: left " + written + " under "
                    + job.display(job.work().staged()));
        } else {
            console.info("Wrote " + written + " under " + job.display(job.outputDir()));
        }
        ReportFiles files = new ReportFiles(job.work());
        if (report.dryRun
                && !tested.isEmpty()
                && job.options().find(Option.SHARD).isEmpty()) {
            console.info("To add them, run in " + job.buildRoot() + ": git apply " + job.display(files.patch()));
        }
        console.info("Report: " + job.display(files.page()) + ", and beside it summary.md, report.json and jacoco.xml");
    }

    /** Prints the first items of a list, and says how many more the report has. */
    static <T> void printFirst(int most, List<T> items, Consumer<String> log, Function<T, String> line) {
        items.stream().limit(most).map(line).forEach(log);
        if (items.size() > most) {
            log.accept("  ... and " + (items.size() - most) + " more in the report");
        }
    }

    /** Warns if code ran without the kernel's part of the sandbox. {@code layers} is empty if no code was run. */
    private static void warnOfMissingLayers(Console console, List<String> layers) {
        List<String> missing = new ArrayList<>(KERNEL_LAYERS);
        missing.removeAll(layers);
        if (!layers.isEmpty() && !missing.isEmpty()) {
            console.warn(
                    "The code ran under the guard's agent, but without the kernel's " + String.join(" and ", missing)
                            + ", which this system does not offer. To have both, run on Linux 5.13 or newer with Landlock on.");
        }
    }

    private static void missedLines(Console console, Report report) {
        if (!report.missedLines.isEmpty()) {
            console.info("Lines still missed, by cause:");
            printFirst(
                    MOST_CAUSES,
                    report.missedLines,
                    console::info,
                    cause ->
                            "  " + Wording.count(cause.lines, "line") + " [" + cause.code + "] in " + cause.first().name
                                    + cause.others() + ": " + cause.first().reason + "\n    " + cause.first().nextStep);
            console.info("");
        }
        if (report.uncoveredChanges != null) {
            int count = MissedLines.Lines.count(report.uncoveredChanges);
            console.info(
                    count == 0
                            ? "Tests cover every changed line of the selected classes."
                            : "No test covers " + Wording.count(count, "changed line") + ":");
            printFirst(
                    MOST_ROWS,
                    report.uncoveredChanges,
                    console::info,
                    lines -> "  " + lines.name + ": " + Wording.excerpt(lines.ranges()));
            console.info("");
        }
    }

    private static void findings(Job job, Report report) {
        Console console = job.console();
        List<Finding> open = report.openFindings();
        long suppressed = report.findings().size() - open.size();
        if (!open.isEmpty()) {
            console.warn(Wording.count(open.size(), "finding") + ", each with a test that fails:");
        }
        printFirst(
                MOST_FINDINGS,
                open,
                console::warn,
                finding -> "  " + finding.place() + finding.verb() + finding.contract + " [" + finding.id + "]: "
                        + Wording.excerpt(finding.clause) + "\n    " + Wording.excerpt(finding.message) + "\n    "
                        + job.display(job.work().root().resolve(finding.test)));
        if (suppressed > 0) {
            console.info(Wording.count(suppressed, "suppressed finding") + " in the report");
        }
        if (suppressed + open.size() > 0) {
            console.info("");
        }
    }

    private static void explainSkips(Console console, List<ClassReport> classes) {
        Collection<List<ClassReport>> groups = ClassReport.groupSkipped(classes);
        groups.forEach(entries -> {
            SkipCode code = entries.get(0).skipped.code;
            if (code == SkipCode.UNCHANGED) {
                console.info(
                        Wording.count(entries.size(), "class") + (entries.size() == 1 ? " is" : " are") + " unchanged");
                return;
            }
            entries.stream().limit(MOST_EXPLAINED_PER_CODE).forEach(entry -> {
                String why = entry.name + " [" + code + "]: " + entry.skipped.reason + "\n  " + entry.skipped.nextStep;
                if (entry.status == Status.WITHHELD) {
                    console.warn("Withheld the tests of " + why);
                } else {
                    console.info("Skipped " + why);
                }
            });
            if (entries.size() > MOST_EXPLAINED_PER_CODE) {
                console.info(
                        "... and " + (entries.size() - MOST_EXPLAINED_PER_CODE) + " more [" + code + "] in the report");
            }
        });
        if (!groups.isEmpty()) {
            console.info("");
        }
    }

    private static void table(Console console, Report report, List<ClassReport> tested) {
        List<ClassReport> shown = tested.stream()
                .sorted(Comparator.comparing(entry -> entry.before.line.covered - entry.after.line.covered))
                .limit(MOST_ROWS)
                .sorted(Comparator.comparing(entry -> entry.name))
                .collect(Collectors.toList());
        int width = shown.stream().map(entry -> entry.name.length()).reduce(WHOLE_MODULE.length(), Math::max);
        String format = "%-" + width + "s  %5s  %12s  %12s";
        String last = shown.stream().anyMatch(entry -> entry.mutation != null) ? "  %14s" : "";
        console.info(String.format(format + last, "Class", "Tests", "Lines", "Branches", "Mutants"));
        shown.forEach(entry -> console.info(row(format, entry.name, entry.tests, entry.before, entry.after)
                + String.format(last, MutationSummary.change(entry))));
        if (tested.size() > shown.size()) {
            console.info("... and " + (tested.size() - shown.size()) + " more in the report");
        }
        console.info(row(format, WHOLE_MODULE, report.tests, report.before, report.after));
    }

    private static String row(String format, String name, int tests, Figures before, Figures after) {
        return String.format(format, name, tests, change(before.line, after.line), change(before.branch, after.branch));
    }

    private static String change(Ratio before, Ratio after) {
        return after.total == 0 ? "-" : String.format("%s -> %4s", before.percent(), after.percent());
    }
}
