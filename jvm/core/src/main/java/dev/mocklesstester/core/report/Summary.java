package dev.mocklesstester.core.report;

import dev.mocklesstester.core.Console;
import dev.mocklesstester.core.Wording;
import dev.mocklesstester.core.report.ClassReport.Status;
import dev.mocklesstester.core.report.Coverage.Figures;
import dev.mocklesstester.core.run.Generation;
import dev.mocklesstester.core.run.Job;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The closing lines of a run. They stay short on a large module, and {@code report.json} has the rest. */
final class Summary {
    private static final int MOST_ROWS = 25;
    private static final int MOST_EXPLAINED_PER_CODE = 3;
    private static final String WHOLE_MODULE = "Whole module";

    private Summary() {}

    static void print(Job job, Report report, Generation generation) {
        Console console = job.console();
        console.info("");
        if (!report.failingExistingTests.isEmpty()) {
            console.warn("Existing tests that failed before any was generated: "
                    + Wording.some(report.failingExistingTests));
        }
        report.notes.forEach(console::warn);
        explainSkips(console, report.classes);
        report.classes.stream()
                .filter(entry -> entry.limited != null)
                .limit(MOST_EXPLAINED_PER_CODE)
                .forEach(entry -> console.info("Partly tested " + entry.name + " [" + entry.limited.code + "]: "
                        + entry.limited.reason + "\n  " + entry.limited.nextStep));
        List<ClassReport> tested =
                report.classes.stream().filter(entry -> entry.tests > 0).collect(Collectors.toList());
        table(console, report, tested);
        MutationSummary.print(console, report.classes);
        console.info("");
        ModelSummary.print(job, generation);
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
        console.info("Reports: " + job.display(job.work().report()) + ", "
                + job.display(job.work().jacocoHtml().resolve("index.html")));
    }

    private static void explainSkips(Console console, List<ClassReport> classes) {
        Map<String, List<ClassReport>> byCode = classes.stream()
                .filter(entry -> entry.skipped != null)
                .collect(Collectors.groupingBy(entry -> entry.skipped.code, TreeMap::new, Collectors.toList()));
        byCode.forEach((code, entries) -> {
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
        if (!byCode.isEmpty()) {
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

    private static String change(Coverage.Ratio before, Coverage.Ratio after) {
        return after.total == 0 ? "-" : String.format("%s -> %4s", before.percent(), after.percent());
    }
}
