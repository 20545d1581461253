package dev.mocklesstester.core.report;

import dev.mocklesstester.core.Wording;
import dev.mocklesstester.core.engine.Finding;
import dev.mocklesstester.core.engine.Mutation.Score;
import dev.mocklesstester.core.engine.Ratio;
import dev.mocklesstester.core.options.Option;
import dev.mocklesstester.core.options.Options;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** A minimum percentage that the user has set, and whether the module reached it. */
final class Threshold {
    private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);

    String option;
    BigDecimal minimum;

    /** The percentage that was reached, or null if there was nothing to measure or it could not be measured. */
    BigDecimal actual;

    boolean met;

    /** Fills in the report's thresholds, and the failures that are to end the build. */
    static void apply(Options options, Report report, Coverage coverage) {
        // A shard has only some of the tests, so the thresholds are left to aggregate.
        if (options.find(Option.SHARD).isPresent()) {
            return;
        }
        report.thresholds = new ArrayList<>();
        report.failures = new ArrayList<>();
        Score score = report.mutation == null ? new Score(0, 0, false) : report.mutation;
        check(options, Option.MIN_LINE, report.after.line, "lines are covered", gapInLines(coverage), report);
        check(options, Option.MIN_BRANCH, report.after.branch, "branches are covered", gapIn(coverage), report);
        String killed = score.isLowerBound ? "mutants are known to be killed" : "mutants are killed";
        check(options, Option.MIN_MUTATION, new Ratio(score.killed, score.total), killed, gapInMutants(report), report);
        List<String> open = report.openFindings().stream().map(Finding::place).collect(Collectors.toList());
        if (options.get(Option.FAIL_ON_FINDINGS) && !open.isEmpty()) {
            report.failures.add("{option:failOnFindings} is set, and there " + (open.size() == 1 ? "is " : "are ")
                    + Wording.count(open.size(), "finding") + ": " + Wording.some(open)
                    + ". Fix the code, or suppress each finding.");
        }
    }

    private static Optional<String> gapIn(Coverage coverage) {
        if (coverage.unreadable.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(
                "JaCoCo cannot read " + Wording.some(coverage.unreadable)
                        + ". Compile for an earlier release of Java, or exclude those classes in the project's JaCoCo settings.");
    }

    private static Optional<String> gapInLines(Coverage coverage) {
        if (coverage.lacksLineNumbers()) {
            return Optional.of("the classes have no line numbers. Compile them with debug information.");
        }
        return gapIn(coverage);
    }

    private static Optional<String> gapInMutants(Report report) {
        if (report.classesWithUncountedMutants.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(
                "the mutants of " + Wording.some(report.classesWithUncountedMutants)
                        + " were not counted. Run again with a higher {option:maxMinutes}, or name those classes in {option:exclude}.");
    }

    /** @param gap if present, why part of the module could not be measured, and what the user can do */
    private static void check(
            Options options, Option<Double> option, Ratio ratio, String what, Optional<String> gap, Report report) {
        if (options.find(option).isEmpty()) {
            return;
        }
        Threshold threshold = new Threshold();
        threshold.option = option.name();
        threshold.minimum = plain(BigDecimal.valueOf(options.get(option)));
        report.thresholds.add(threshold);
        if (gap.isPresent()) {
            report.failures.add("{option:" + option.name() + "} could not be measured: " + gap.get());
            return;
        }
        if (ratio.total == 0) {
            threshold.met = true;
            report.notes.add("{option:" + option.name() + "} is met, as the module has nothing of the kind to miss.");
            return;
        }
        BigDecimal reached = HUNDRED.multiply(BigDecimal.valueOf(ratio.covered));
        // Round down, and keep at least as many digits as the minimum has, so that rounding cannot change the verdict.
        int digits = Math.max(1, threshold.minimum.scale());
        threshold.actual = plain(reached.divide(BigDecimal.valueOf(ratio.total), digits, RoundingMode.DOWN));
        threshold.met = threshold.actual.compareTo(threshold.minimum) >= 0;
        if (!threshold.met) {
            report.failures.add(ratio.covered + " of " + ratio.total + " " + what + ", which is " + threshold.actual
                    + "% and below {option:" + option.name() + "=" + threshold.minimum
                    + "}. Add tests for what the report shows as missed, or lower the threshold.");
        }
    }

    private static BigDecimal plain(BigDecimal number) {
        return new BigDecimal(number.stripTrailingZeros().toPlainString());
    }
}
