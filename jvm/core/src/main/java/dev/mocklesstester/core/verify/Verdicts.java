package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.Wording;
import dev.mocklesstester.core.engine.Generation;
import dev.mocklesstester.core.engine.Generation.StagedFile;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.Skip;
import dev.mocklesstester.core.job.SkipCode;
import dev.mocklesstester.core.job.WorkFolder;
import dev.mocklesstester.core.verify.Amendments.Finals;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * What the build made of each staged file. A file counts as verified only once its tests have been seen to pass, and its
 * last text has come unchanged through a round of the formatter, the compiler and the style checks.
 */
public final class Verdicts {
    private static final Skip UNVERIFIED = new Skip(
            SkipCode.NOT_VERIFIED,
            "the build skipped a step that verifies the generated tests.",
            "Run again without excluding or disabling any of MocklessTester's tasks.");

    private final SortedSet<String> passed = new TreeSet<>();
    private final SortedSet<String> checked = new TreeSet<>();

    /** The files that have changed since the formatter last saw them. */
    private final SortedSet<String> amended = new TreeSet<>();

    private final SortedMap<String, Skip> withheld = new TreeMap<>();
    private final SortedMap<String, Skip> firstDrops = new TreeMap<>();
    private final SortedMap<String, SortedSet<Finals>> finalsBySource = new TreeMap<>();

    /** Of each file as the engine staged it, by which {@link Rejections} knows it again. */
    final SortedMap<String, String> digests = new TreeMap<>();

    private final SortedMap<String, Double> seconds = new TreeMap<>();
    private final List<String> notes = new ArrayList<>();
    private boolean haveRun;

    /** Starts on freshly staged files, and offers them to the formatter and the compiler. */
    public static void begin(Job job) {
        Verdicts verdicts = new Verdicts();
        Rejections.recall(job, verdicts);
        verdicts.save(job.work());
        List<StagedFile> files = verdicts.candidates(job.work());
        if (!files.isEmpty()) {
            job.console()
                    .info("Verifying " + Wording.count(files.size(), "file") + " with the build's compiler and runner");
        }
        CompileCheck.offer(job, files);
    }

    public static Verdicts read(WorkFolder work) {
        return Files.exists(file(work)) ? Json.read(file(work), Verdicts.class) : new Verdicts();
    }

    /** Why this file must stay out of the source tree, if it must. */
    public Optional<Skip> objectionTo(StagedFile file) {
        Skip absent = passed.contains(file.testClass) && checked.contains(file.testClass) ? null : UNVERIFIED;
        return Optional.ofNullable(withheld.getOrDefault(file.testClass, absent));
    }

    public void withhold(StagedFile file, Skip why) {
        withheld.putIfAbsent(file.testClass, why);
    }

    public List<String> notes() {
        return notes;
    }

    /** Whether each file that may still be written has come through a round unchanged. */
    public static boolean areSettled(WorkFolder work) {
        Verdicts verdicts = read(work);
        return Files.exists(file(work))
                && verdicts.candidates(work).stream().allMatch(file -> verdicts.checked.contains(file.testClass));
    }

    /** The staged files that have not been withheld so far. */
    public List<StagedFile> candidates(WorkFolder work) {
        return Generation.read(work).stagedFiles().stream()
                .filter(file -> !withheld.containsKey(file.testClass))
                .collect(Collectors.toList());
    }

    void note(String note) {
        if (!notes.contains(note)) {
            notes.add(note);
        }
    }

    void beginRound() {
        amended.clear();
    }

    void endRound(List<StagedFile> files) {
        files.stream().filter(file -> !isAmended(file)).forEach(file -> checked.add(file.testClass));
    }

    void withholdUnchecked(List<StagedFile> files, Skip why) {
        files.stream().filter(file -> !checked.contains(file.testClass)).forEach(file -> withhold(file, why));
    }

    void noteAmended(StagedFile file) {
        amended.add(file.testClass);
        checked.remove(file.testClass);
    }

    boolean isAmended(StagedFile file) {
        return amended.contains(file.testClass);
    }

    void noteDrop(StagedFile file, Skip why) {
        firstDrops.putIfAbsent(file.testClass, why);
        noteAmended(file);
    }

    Optional<Skip> firstDropFrom(StagedFile file) {
        return Optional.ofNullable(firstDrops.get(file.testClass));
    }

    /** What has been made final in a source. The set may be added to. */
    Set<Finals> finalsOf(Path source) {
        return finalsBySource.computeIfAbsent(source.toString(), key -> new TreeSet<>());
    }

    /** Ends the runner's turn. */
    void pass(List<StagedFile> files) {
        files.forEach(file -> passed.add(file.testClass));
        haveRun = true;
    }

    boolean haveRun() {
        return haveRun;
    }

    void noteSeconds(Map<String, Double> byTestClass) {
        seconds.putAll(byTestClass);
    }

    double secondsOf(StagedFile file) {
        return seconds.getOrDefault(file.testClass, 0.0);
    }

    void save(WorkFolder work) {
        Json.write(file(work), this);
    }

    private static Path file(WorkFolder work) {
        return work.verify().resolve("verdicts.json");
    }
}
