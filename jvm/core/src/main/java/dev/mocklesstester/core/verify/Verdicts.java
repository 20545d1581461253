package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.run.Generation;
import dev.mocklesstester.core.run.Generation.StagedFile;
import dev.mocklesstester.core.run.Skip;
import dev.mocklesstester.core.run.WorkFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** What the build made of each staged file. A file counts as verified only once it has been seen to pass. */
public final class Verdicts {
    private static final Skip UNVERIFIED = new Skip(
            "not-verified",
            "the build skipped the step that runs the generated tests.",
            "Run again without excluding or disabling any of MocklessTester's tasks.");

    private final SortedSet<String> passed = new TreeSet<>();
    private final SortedMap<String, Skip> withheld = new TreeMap<>();
    private final SortedMap<String, Double> seconds = new TreeMap<>();
    private final List<String> notes = new ArrayList<>();

    public static Verdicts read(WorkFolder work) {
        return Files.exists(file(work)) ? Json.read(file(work), Verdicts.class) : new Verdicts();
    }

    /** Why this file must stay out of the source tree, if it must. */
    public Optional<Skip> objectionTo(StagedFile file) {
        Skip absent = passed.contains(file.testClass) ? null : UNVERIFIED;
        return Optional.ofNullable(withheld.getOrDefault(file.testClass, absent));
    }

    public void withhold(StagedFile file, Skip why) {
        withheld.put(file.testClass, why);
    }

    public List<String> notes() {
        return notes;
    }

    void pass(StagedFile file) {
        passed.add(file.testClass);
    }

    void noteSeconds(Map<String, Double> byTestClass) {
        seconds.putAll(byTestClass);
    }

    double secondsOf(StagedFile file) {
        return seconds.getOrDefault(file.testClass, 0.0);
    }

    /** The staged files that have not been withheld so far. */
    List<StagedFile> candidates(WorkFolder work) {
        return Generation.read(work).stagedFiles().stream()
                .filter(file -> !withheld.containsKey(file.testClass))
                .collect(Collectors.toList());
    }

    void save(WorkFolder work) {
        Json.write(file(work), this);
    }

    private static Path file(WorkFolder work) {
        return work.verify().resolve("verdicts.json");
    }
}
