package dev.mocklesstester.core.run;

import com.google.gson.JsonObject;
import dev.mocklesstester.core.BuildTool;
import dev.mocklesstester.core.Console;
import dev.mocklesstester.core.Wording;
import dev.mocklesstester.core.engine.Engine;
import dev.mocklesstester.core.engine.Request;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.Budget;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.StateFolder;
import dev.mocklesstester.core.job.WorkFolder;
import dev.mocklesstester.core.report.BuildResult;
import dev.mocklesstester.core.report.ResultFile;
import dev.mocklesstester.core.verify.Baseline;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * The steps of {@code gaps}, for a plugin to call with the module's lock held: {@link #prepare}, {@link
 * Baseline#measureCoverage} and {@link #list}, then {@link #finish} after the last module. Neither the source tree nor
 * the last run's report changes.
 */
public final class Gaps {
    private static final ResultFile RESULT = ResultFile.GAPS;

    private Gaps() {}

    /**
     * Finds what would stop the run before any test is run, and saves the job for the other steps.
     *
     * @return false if the other steps have nothing to do in this module
     */
    public static boolean prepare(Job job) {
        job.work().clearVerification();
        Preflight.checkUnsharded(job, RESULT.goal());
        Preflight.checkJdk(job);
        Preflight.checkBaselineExec(job);
        job.key().ifPresent(job.project().testJvm::withhold);
        job.saveFor(RESULT.goal());
        StateFolder.open(job.stateDir(), job.console());
        Engine.prepare(job);
        if (!Preflight.findsClassesWithoutModel(job)) {
            RESULT.skipped(job.work(), Preflight.noClassSelected(job));
            return false;
        }
        job.save();
        return true;
    }

    /** Has the engine list what the existing tests leave, the generated ones included. */
    public static void list(Job job, Supplier<Budget> budget) {
        Baseline baseline = Baseline.read(job.work());
        budget.get().inTurn(job, baseline.interval, (time, spending) -> {
            Request request = Request.gaps(job, time).withBaseline(baseline.exec, baseline.failing, baseline.notRun);
            baseline.testClasses(job).ifPresent(request::withExistingTests);
            Engine.run(job, request);
        });
        addWhatOnlyTheBuildKnows(job, baseline);
    }

    static void addWhatOnlyTheBuildKnows(Job job, Baseline baseline) {
        List<String> notes = new ArrayList<>(baseline.notes);
        if (baseline.ignoresTests(job)) {
            notes.add("The existing tests were not run, so these gaps include what they cover. Switch the build's"
                    + " tests on, and leave out {option:ignoreExistingTests}.");
        }
        List<String> warnings = new ArrayList<>(notes);
        if (!baseline.failing.isEmpty()) {
            warnings.add(Wording.count(baseline.failing.size(), "existing test") + " failed: "
                    + Wording.some(baseline.failing) + ". The lines that they reach count as covered.");
        }
        warnings.forEach(job.console()::warn);
        Path textFile = RESULT.companionIn(job.work());
        StringBuilder text = new StringBuilder(Disk.readText(textFile));
        warnings.forEach(warning -> text.append(job.tool().spell(warning)).append('\n'));
        Disk.writeText(textFile, text.toString());

        JsonObject result = Json.read(RESULT.in(job.work()), JsonObject.class);
        notes.forEach(note -> result.getAsJsonArray("notes").add(job.tool().spell(note)));
        result.add("failingExistingTests", Json.GSON.toJsonTree(baseline.failing));
        Json.write(RESULT.in(job.work()), result);
    }

    /** Reports on the whole build. The parameters are those of {@link BuildResult#join}. */
    public static void finish(BuildTool tool, Path top, WorkFolder root, List<WorkFolder> modules, Console console) {
        RESULT.recording(tool, () -> BuildResult.join(RESULT, top, root, modules, console), root);
    }
}
