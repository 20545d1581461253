package dev.mocklesstester.core.report;

import dev.mocklesstester.core.engine.Mutation.Score;
import dev.mocklesstester.core.engine.Ratio;
import dev.mocklesstester.core.report.Coverage.Figures;
import java.util.List;

/** The figures of one run, summed over its modules. */
class Totals {
    boolean dryRun;
    int tests;
    Figures before = new Figures(new Ratio(0, 0), new Ratio(0, 0));
    Figures after = before;
    Score mutationBefore = new Score(0, 0, false);
    Score mutation = mutationBefore;
    long tokens;

    /** The cost is null unless the user has configured prices. */
    Double cost;

    Totals(List<Report> modules) {
        for (Report module : modules) {
            dryRun |= module.dryRun;
            tests += module.tests;
            before = before.plus(module.before);
            after = after.plus(module.after);
            if (module.mutation != null) {
                mutationBefore = mutationBefore.plus(module.mutationBefore);
                mutation = mutation.plus(module.mutation);
            }
            if (module.llm != null) {
                tokens += module.llm.inputTokens + module.llm.outputTokens;
            }
            if (module.llm != null && module.llm.cost != null) {
                cost = module.llm.cost + (cost == null ? 0 : cost);
            }
        }
    }
}
