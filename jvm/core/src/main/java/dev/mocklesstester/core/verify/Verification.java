package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.Wording;
import dev.mocklesstester.core.engine.ChangeSet.Change;
import dev.mocklesstester.core.job.Job;
import java.util.List;

/**
 * Verifies the staged change set of any goal with the build's own formatter, compiler, style checks and runner. A goal
 * calls {@link #begin}, its plugin calls {@link #run} or each of its steps in turn, and the goal then calls {@link Apply}.
 */
public final class Verification {
    /**
     * A round formats, compiles and checks the staged files. A file that a round or the runner has amended needs another
     * round. One last round follows the run, and a file that it rejects is withheld whole.
     */
    public static final int ROUNDS_BEFORE_THE_RUN = 2;

    private Verification() {}

    /** Starts on a freshly staged change set, and offers its files to the formatter. */
    public static void begin(Job job) {
        Verdicts verdicts = Verdicts.empty(job.work());
        Rejections.recall(job, verdicts);
        verdicts.save();
        List<Change> changes = verdicts.candidates();
        if (!changes.isEmpty()) {
            String count = Wording.count(changes.size(), "file");
            job.console().info("Verifying " + count + " with the build's compiler and runner");
        }
        OfferedFiles.offerToChecks(job, changes);
    }

    /** Runs all steps, for a build tool that can do so from one place. */
    public static void run(
            Job job, Runnable formatter, TestCompiler compiler, List<StyleCheck> checks, TestRunner runner) {
        for (int round = 0; round <= ROUNDS_BEFORE_THE_RUN; round++) {
            if (round == ROUNDS_BEFORE_THE_RUN) {
                test(job, runner);
            }
            if (Verdicts.needRound(job.work())) {
                formatter.run();
                compile(job, compiler);
                checkStyle(job, checks);
            }
        }
    }

    /** Copies the formatter's output to the staged files, and drops what the build's compiler rejects. */
    public static void compile(Job job, TestCompiler compiler) {
        Verdicts verdicts = Verdicts.read(job.work());
        Formatting.adopt(job, verdicts);
        new CompileCheck(job, verdicts, compiler).run();
        endStep(job, verdicts);
    }

    /** Ends a round. Repairs or drops what the build's style checks reject. */
    public static void checkStyle(Job job, List<StyleCheck> checks) {
        Verdicts verdicts = Verdicts.read(job.work());
        new StyleReview(job, verdicts).run(checks);
        endStep(job, verdicts);
    }

    /** Drops what does not pass under the build's runner, or breaks an existing test. */
    public static void test(Job job, TestRunner runner) {
        Verdicts verdicts = Verdicts.read(job.work());
        new RunCheck(job, verdicts, runner).run();
        runner.suites().ifPresent(suites -> suites.noteUnnamed(verdicts));
        endStep(job, verdicts);
    }

    private static void endStep(Job job, Verdicts verdicts) {
        verdicts.save();
        OfferedFiles.offerToChecks(job, verdicts.candidates());
    }
}
