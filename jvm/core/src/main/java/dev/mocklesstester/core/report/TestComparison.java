package dev.mocklesstester.core.report;

import com.google.gson.JsonObject;
import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.engine.ChangeSet.Change;
import dev.mocklesstester.core.engine.Engine;
import dev.mocklesstester.core.engine.Request;
import dev.mocklesstester.core.io.ClassFiles;
import dev.mocklesstester.core.io.Digest;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.Job;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Compares hand-written with generated tests for the report, once it is known which files were withheld. */
final class TestComparison {
    private TestComparison() {}

    /** Returns the comparison, or null with a note if it fails: the tests are written by now, so the run goes on. */
    static JsonObject measure(Job job, List<Change> changes, List<String> notes) {
        List<Path> accepted = changes.stream()
                .flatMap(change -> change.sources().stream())
                .map(source -> source.path)
                .collect(Collectors.toList());
        try {
            Path cache = new ReportFiles(job.work()).cached("tests.report-part");
            String inputs = inputs(job, accepted);
            Optional<JsonObject> known = CachedResult.load(job, cache, inputs);
            if (known.isPresent()) {
                return known.get();
            }
            Engine.run(job, Request.compareTests(job, accepted));
            JsonObject comparison = Json.read(job.work().testComparison(), JsonObject.class);
            Disk.delete(job.work().testComparison());
            CachedResult.save(cache, inputs, comparison);
            return comparison;
        } catch (MocklessException e) {
            notes.add("The report has no testProfile: "
                    + e.getMessage().lines().findFirst().orElse(""));
            return null;
        }
    }

    /** Hashes what the profile depends on. A staged file counts under the path that it will have in the source tree. */
    private static String inputs(Job job, List<Path> staged) {
        List<Path> roots = new ArrayList<>(job.project().testSourceRoots);
        roots.add(job.outputDir());
        SortedMap<Path, Path> files = new TreeMap<>();
        roots.forEach(root -> Disk.filesBelow(root).forEach(file -> files.put(root.resolve(file), root.resolve(file))));
        staged.forEach(file ->
                files.put(job.outputDir().resolve(file), job.work().staged().resolve(file)));
        Digest digest = new Digest()
                .add(job.project().encoding
                        + job.project().testCompileClasspath.stream()
                                .filter(Files::isRegularFile)
                                .collect(Collectors.toList()));
        files.forEach((place, file) -> digest.add(place.toString()).addClasspathEntry(file, any -> true));
        ClassFiles.in(job.project().classDirs).values().forEach(file -> digest.addClasspathEntry(file, any -> true));
        return digest.hex();
    }
}
