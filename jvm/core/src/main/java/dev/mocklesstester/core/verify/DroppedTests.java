package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.engine.ChangeSet.Change;
import dev.mocklesstester.core.engine.Engine;
import dev.mocklesstester.core.engine.Generation;
import dev.mocklesstester.core.engine.Generation.ClassResult;
import dev.mocklesstester.core.engine.Generation.Share;
import dev.mocklesstester.core.engine.Mutation.Survivor;
import dev.mocklesstester.core.engine.Request;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.Skip;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Corrects the coverage and mutation figures of files that lost tests in verification. */
public final class DroppedTests {
    private DroppedTests() {}

    public static void correctFigures(Job job, Verdicts verdicts) {
        Generation generation = Generation.read(job.work());
        for (ClassResult result : generation.classes) {
            if (result.staged != null) {
                Map<String, Skip> dropped = verdicts.of(verdicts.changeTo(result.staged.testClass)).dropped;
                dropped.forEach((test, why) -> result.notes.add("Dropped the test " + test + ": " + why.reason));
                subtract(result, dropped.keySet());
            }
        }
        Json.write(job.work().generation(), generation);
        measureAgain(job, verdicts);
    }

    private static void subtract(ClassResult result, Set<String> dropped) {
        Map<Integer, Survivor> revived = new TreeMap<>();
        for (Share share : result.staged.shares) {
            if (dropped.contains(share.test)) {
                result.staged.cases -= share.cases;
                share.kills.forEach(kill -> revived.put(kill.mutant, kill.survivor));
            }
        }
        result.staged.shares.stream()
                .filter(share -> !dropped.contains(share.test))
                .forEach(share -> share.kills.forEach(kill -> revived.remove(kill.mutant)));
        if (result.mutation != null && !revived.isEmpty()) {
            result.mutation.killed -= revived.size();
            result.mutation.survivors.addAll(revived.values());
            // Each test was run only against the mutants that it is there to kill, so another may kill these too.
            result.mutation.isLowerBound = true;
        }
    }

    /** Measures the coverage of each file that lost tests. One that now fails in the engine's sandbox is withheld. */
    private static void measureAgain(Job job, Verdicts verdicts) {
        List<Change> changes = verdicts.verified();
        changes.removeIf(change -> verdicts.of(change).dropped.isEmpty());
        if (changes.isEmpty()) {
            return;
        }
        changes.forEach(change -> Disk.delete(change.exec));
        Engine.prepare(job);
        Engine.run(
                job,
                Request.measureStaged(job, changes.stream().map(it -> it.path).collect(Collectors.toList())));
        for (Change change : changes) {
            if (!Files.exists(change.exec)) {
                verdicts.withhold(
                        change, verdicts.of(change).dropped.values().iterator().next());
            }
        }
    }
}
