package dev.mocklesstester.core.report;

import com.google.gson.JsonObject;
import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.engine.Engine;
import dev.mocklesstester.core.engine.Request;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.run.Generation;
import dev.mocklesstester.core.run.Job;
import dev.mocklesstester.core.verify.Verdicts;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** The report's {@code testProfile}. It is taken last, as only then is it known which files were withheld. */
final class TestComparison {
    private TestComparison() {}

    /** Null, with a note, if it cannot be had: the tests have been written by now, and the run has succeeded. */
    static JsonObject measure(Job job, Generation generation, Verdicts verdicts, List<String> notes) {
        List<Path> accepted = generation.stagedFiles().stream()
                .filter(file -> verdicts.objectionTo(file).isEmpty())
                .flatMap(file -> file.withShared().stream())
                .map(source -> source.path)
                .collect(Collectors.toList());
        try {
            Engine.load(job);
            Engine.run(job, Request.compareTests(job, accepted));
            JsonObject comparison = Json.read(job.work().testComparison(), JsonObject.class);
            Disk.delete(job.work().testComparison());
            return comparison;
        } catch (MocklessException e) {
            notes.add("The report has no testProfile: "
                    + e.getMessage().lines().findFirst().orElse(""));
            return null;
        }
    }
}
