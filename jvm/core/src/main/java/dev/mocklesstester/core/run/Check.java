package dev.mocklesstester.core.run;

import dev.mocklesstester.core.BuildTool;
import dev.mocklesstester.core.Console;
import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.Wording;
import dev.mocklesstester.core.engine.Engine;
import dev.mocklesstester.core.engine.Request;
import dev.mocklesstester.core.io.ClassFiles;
import dev.mocklesstester.core.job.Budget;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.StateFolder;
import dev.mocklesstester.core.job.WorkFolder;
import dev.mocklesstester.core.options.Option;
import dev.mocklesstester.core.report.BuildResult;
import dev.mocklesstester.core.report.ResultFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * The steps of {@code check}. A plugin calls {@link #run} with the module's lock held, and {@link #finish} after the last
 * module. The build's runner is never started, and neither the source tree nor the last run's report changes.
 */
public final class Check {
    private static final ResultFile RESULT = ResultFile.CHECK;

    private Check() {}

    public static void run(Job job, Supplier<Budget> budget) {
        Preflight.checkUnsharded(job, RESULT.goal());
        job.key().ifPresent(job.project().testJvm::withhold);
        job.saveFor(RESULT.goal());
        // A module without tests takes its turn too, so that its share of the time goes to the others.
        budget.get().inTurn(job, new long[2], (time, spending) -> {
            if (ClassFiles.in(job.project().testClassDirs).isEmpty()) {
                String reason = "Skipped, as " + job.project().name + " has no tests";
                job.console().info(reason);
                RESULT.skipped(job.work(), reason);
                return;
            }
            Preflight.checkJdk(job);
            StateFolder.open(job.stateDir(), job.console());
            Engine.prepare(job);
            Engine.run(job, Request.check(job, job.options().get(Option.TESTS), time));
        });
    }

    /**
     * Reports on the whole build. The parameters are those of {@link BuildResult#join}.
     *
     * @throws MocklessException if {@code tests} fits no module, or a module with {@code failOnProblems} has one
     */
    public static void finish(BuildTool tool, Path top, WorkFolder root, List<WorkFolder> modules, Console console) {
        List<Job> jobs = modules.stream()
                .flatMap(work -> Job.savedFor(RESULT.goal(), work, console).stream())
                .collect(Collectors.toList());
        List<String> failures = new ArrayList<>();
        for (Job job : jobs) {
            if (job.options().get(Option.FAIL_ON_PROBLEMS) && RESULT.showsWork(job.work())) {
                failures.add(job.project().name + " has " + Wording.count(countWithProblems(job), "test")
                        + " with problems.");
            }
        }
        RESULT.recording(
                tool,
                () -> {
                    checkSomeTestMatched(jobs);
                    BuildResult.join(RESULT, top, root, modules, console);
                },
                root);
        if (!failures.isEmpty()) {
            throw new MocklessException(String.join("\n", failures) + "\n{option:failOnProblems} is set. Each problem"
                    + " has a next step in " + jobs.get(0).display(RESULT.in(root)));
        }
    }

    /** Fails if tests were asked for by name and none was judged, which must not read as a clean result. */
    private static void checkSomeTestMatched(List<Job> jobs) {
        if (jobs.stream()
                .anyMatch(job -> RESULT.isError(job.work())
                        || !RESULT.entries(job.work()).isEmpty())) {
            return;
        }
        for (Job job : jobs) {
            List<String> globs = job.options().get(Option.TESTS);
            if (!globs.isEmpty()) {
                throw new MocklessException("{option:tests} is '" + String.join(",", globs) + "', which matches no"
                        + " compiled test in a module that was checked. Name a test class, such as OrderTest, or"
                        + " OrderTest#method.");
            }
        }
    }

    private static long countWithProblems(Job job) {
        return RESULT.entries(job.work()).asList().stream()
                .filter(test ->
                        !test.getAsJsonObject().getAsJsonArray("problems").isEmpty())
                .count();
    }
}
