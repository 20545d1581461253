package dev.mocklesstester.core.report;

import dev.mocklesstester.core.Console;
import dev.mocklesstester.core.Wording;
import dev.mocklesstester.core.engine.ModelResult;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.ModelUsage;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/** The part of the closing lines that says what the model took, what it gave, and where it expected otherwise. */
final class ModelSummary {
    private static final int MOST_DISAGREEMENTS = 10;

    private ModelSummary() {}

    static void print(Job job, Report report) {
        if (report.llm == null) {
            return;
        }
        Console console = job.console();
        List<ClassReport> worked =
                report.classes.stream().filter(result -> result.llm != null).collect(Collectors.toList());
        console.info(usage(report.llm));
        if (sum(worked, it -> it.iterations) > 0) {
            console.info("  It wrote " + Wording.count(sum(worked, it -> it.testsWritten), "test") + " in "
                    + Wording.count(sum(worked, it -> it.iterations), "iteration") + ": "
                    + sum(worked, it -> it.passedAtOnce) + " passed at once, "
                    + sum(worked, it -> it.passed - it.passedAtOnce) + " after repair, "
                    + sum(worked, it -> it.kept) + " kept");
        }
        if (report.llm.calls + report.llm.cachedCalls + report.llm.failedCalls > 0) {
            console.info("  Prompts and replies: " + job.display(job.work().modelCalls()));
        }
        disagreements(console, worked);
        console.info("");
    }

    private static String usage(ModelUsage usage) {
        List<String> parts = new ArrayList<>(List.of(Wording.count(usage.calls, "call")));
        if (usage.failedCalls > 0) {
            parts.add(usage.failedCalls + " more that failed");
        }
        if (usage.cachedCalls > 0) {
            parts.add(usage.cachedCalls + " more from the cache");
        }
        parts.add(String.format(Locale.ROOT, "%,d tokens in and %,d out", usage.inputTokens, usage.outputTokens)
                + (usage.estimated ? " (estimated)" : ""));
        if (usage.cost != null) {
            parts.add(String.format(Locale.ROOT, "cost %.4f", usage.cost));
        }
        return "Model " + (usage.name == null ? usage.provider : usage.name) + ": " + String.join(", ", parts);
    }

    private static void disagreements(Console console, List<ClassReport> worked) {
        List<String> lines = new ArrayList<>();
        for (ClassReport result : worked) {
            result.llm.disagreements.forEach(it -> lines.add(Wording.excerpt(result.name + ", " + it.test + ": "
                    + it.expression + " is " + it.actual + ", not " + it.expected)));
        }
        if (lines.isEmpty()) {
            return;
        }
        console.warn("The model expected other values than the code gave. Each may be a bug in the code:");
        Summary.printFirst(MOST_DISAGREEMENTS, lines, console::warn, line -> "  " + line);
    }

    private static int sum(List<ClassReport> worked, ToIntFunction<ModelResult> figure) {
        return worked.stream().map(result -> result.llm).mapToInt(figure).sum();
    }
}
