package dev.mocklesstester.core.report;

import dev.mocklesstester.core.Console;
import dev.mocklesstester.core.engine.Mutation.Score;
import dev.mocklesstester.core.engine.Mutation.Status;
import dev.mocklesstester.core.engine.Mutation.Survivor;
import java.util.ArrayList;
import java.util.List;

/** Prints the mutation score and the first surviving mutants in the closing summary. */
final class MutationSummary {
    private static final int MOST_SURVIVORS = 5;

    private MutationSummary() {}

    static void print(Console console, Report report) {
        Score before = report.mutationBefore;
        Score after = report.mutation;
        if (after == null) {
            return;
        }
        List<Survivor> survivors = new ArrayList<>();
        report.classes.stream()
                .filter(entry -> entry.counts && entry.mutation != null)
                .forEach(entry -> survivors.addAll(entry.mutation.survivors));
        survivors.removeIf(survivor -> survivor.status != Status.ALIVE);
        console.info("");
        console.info("Mutation score: " + percent(before) + " -> " + percent(after) + " (" + after.killed + " of "
                + after.total + " killed)"
                + (before.isLowerBound || after.isLowerBound ? "; >= marks a lower bound" : ""));
        Summary.printFirst(
                MOST_SURVIVORS,
                survivors,
                console::info,
                it -> "  Alive: " + it.className + "#" + it.method + ", line " + it.line + ": " + it.change);
        int unmet = after.total - after.killed - survivors.size();
        if (unmet > 0) {
            console.info("  Reached by no test, or not tried against every test that reaches them: " + unmet);
        }
    }

    /** Gives a class's score before and after the run, for the closing table. */
    static String change(ClassReport entry) {
        return entry.mutation == null
                ? "-"
                : String.format("%s -> %4s", percent(entry.mutationBefore), percent(entry.mutation.score()));
    }

    static String percent(Score score) {
        return (score.isLowerBound ? ">=" : "") + 100L * score.killed / score.total + "%";
    }
}
