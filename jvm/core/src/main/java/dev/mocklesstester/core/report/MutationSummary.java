package dev.mocklesstester.core.report;

import dev.mocklesstester.core.Console;
import dev.mocklesstester.core.run.Mutation.Score;
import dev.mocklesstester.core.run.Mutation.Survivor;
import java.util.ArrayList;
import java.util.List;

/** What the closing lines say of mutants. */
final class MutationSummary {
    private static final int MOST_SURVIVORS = 5;

    private MutationSummary() {}

    /** Classes that got no new test count too, as far as they were measured. */
    static void print(Console console, List<ClassReport> classes) {
        Score before = new Score(0, 0, false);
        Score after = before;
        List<Survivor> survivors = new ArrayList<>();
        for (ClassReport entry : classes) {
            if (entry.mutation != null) {
                before = before.plus(entry.mutationBefore);
                after = after.plus(entry.mutation.score());
                survivors.addAll(entry.mutation.survivors);
            }
        }
        if (after.total == 0) {
            return;
        }
        console.info("");
        console.info("Mutation score: " + percent(before) + " -> " + percent(after) + " (" + after.killed + " of "
                + after.total + " killed)"
                + (before.isLowerBound || after.isLowerBound ? "; >= marks a lower bound" : ""));
        survivors.stream()
                .limit(MOST_SURVIVORS)
                .forEach(it -> console.info(
                        "  Alive: " + it.className + "#" + it.method + ", line " + it.line + ": " + it.change));
        if (survivors.size() > MOST_SURVIVORS) {
            console.info("  ... and " + (survivors.size() - MOST_SURVIVORS) + " more in the report");
        }
    }

    /** A cell of the table. */
    static String change(ClassReport entry) {
        return entry.mutation == null
                ? "-"
                : String.format("%s -> %4s", percent(entry.mutationBefore), percent(entry.mutation.score()));
    }

    private static String percent(Score score) {
        return (score.isLowerBound ? ">=" : "") + 100L * score.killed / score.total + "%";
    }
}
