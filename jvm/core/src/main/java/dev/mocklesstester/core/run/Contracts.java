package dev.mocklesstester.core.run;

import dev.mocklesstester.core.Console;
import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.Wording;
import dev.mocklesstester.core.engine.Engine;
import dev.mocklesstester.core.engine.Finding;
import dev.mocklesstester.core.engine.Request;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.Budget;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.ModuleLock;
import dev.mocklesstester.core.job.Spending;
import dev.mocklesstester.core.job.StateFolder;
import dev.mocklesstester.core.options.Option;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Runs the {@code contracts} goal. It leaves the source tree and the last run's report alone. */
public final class Contracts {
    private Contracts() {}

    public static void check(Job job, Supplier<Budget> budget) {
        ModuleLock.during(job.work(), () -> {
            Preflight.checkJdk(job);
            Preflight.checkModel(job);
            job.key().ifPresent(job.project().testJvm::withhold);
            StateFolder.open(job.stateDir(), job.console());
            Disk.delete(job.work().modelCalls());
            Engine.prepare(job);
            if (Preflight.findsClasses(job)) {
                budget.get().inTurn(job, new long[2], (time, spending) -> {
                    Engine.run(job, Request.contracts(job, time, spending));
                    Spending.settle(job);
                });
                report(job, job.work().findings());
            }
        });
    }

    private static void report(Job job, Path folder) {
        Finding.File outcome = Json.read(folder.resolve("findings.json"), Finding.File.class);
        Console console = job.console();
        List<Finding> open =
                outcome.findings.stream().filter(it -> !it.suppressed).collect(Collectors.toList());
        outcome.notes.forEach(console::warn);
        outcome.classes.forEach(checked -> checked.notes.forEach(note -> console.warn(checked.name + ": " + note)));
        for (Finding finding : open) {
            String place = finding.file == null ? "" : finding.file + ":" + finding.line + ": ";
            console.warn(place + finding.message + "\n  Failing test: "
                    + job.display(job.work().root().resolve(finding.test)) + "\n  Id: " + finding.id);
        }
        int suppressed = outcome.findings.size() - open.size();
        console.info(Wording.count(open.size(), "finding") + " in the "
                + Wording.count(outcome.classes.size(), "class") + " checked"
                + (suppressed == 0 ? "" : ", and " + suppressed + " suppressed") + ". Details: "
                + job.display(folder));
        if (!outcome.left.isEmpty()) {
            console.warn("There was no time for " + Wording.some(outcome.left)
                    + ". Raise {option:maxMinutes}, or lower {option:secondsPerClass}.");
        }
        if (open.isEmpty()) {
            return;
        }
        String advice = "Fix the code or its Javadoc, or put a finding's id in mockless-suppressions.txt at the root"
                + " of the build.";
        if (job.options().get(Option.FAIL_ON_FINDINGS)) {
            throw new MocklessException(job.project().name + " has " + Wording.count(open.size(), "finding")
                    + ", and {option:failOnFindings} is set. " + advice);
        }
        console.info(advice);
    }
}
