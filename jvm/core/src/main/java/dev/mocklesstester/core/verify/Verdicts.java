package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.engine.ChangeSet;
import dev.mocklesstester.core.engine.ChangeSet.Action;
import dev.mocklesstester.core.engine.ChangeSet.Change;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.Skip;
import dev.mocklesstester.core.job.SkipCode;
import dev.mocklesstester.core.job.WorkFolder;
import dev.mocklesstester.core.verify.Amendments.Finals;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * What the build has made of each staged change so far. A new text counts as verified only once its tests have passed,
 * and it has come unchanged through a round of the formatter, the compiler and the style checks.
 */
public final class Verdicts {
    private static final Skip UNVERIFIED = new Skip(
            SkipCode.NOT_VERIFIED,
            "the build skipped a step that verifies the generated tests.",
            "Run again without excluding or disabling any of MocklessTester's tasks.");

    private transient WorkFolder work;
    private transient ChangeSet changeSet;
    private final Map<String, Verdict> byFile = new TreeMap<>();
    private final Map<String, Set<Finals>> finalsBySource = new TreeMap<>();

    /** The sources whose formatted text was not taken in this round, as the formatter had changed a person's lines. */
    public final List<Path> unformatted = new ArrayList<>();

    /** What the user should be told that concerns no single file. */
    public final Set<String> notes = new LinkedHashSet<>();

    /** Whether the build's test runner has run the staged files. After that they may no longer be edited. */
    boolean haveRun;

    static Verdicts empty(WorkFolder work) {
        return new Verdicts().attachedTo(work);
    }

    public static Verdicts read(WorkFolder work) {
        return Files.exists(file(work)) ? Json.read(file(work), Verdicts.class).attachedTo(work) : empty(work);
    }

    /** Returns whether some file has yet to pass the formatter, the compiler and the style checks unedited. */
    public static boolean needRound(WorkFolder work) {
        if (!Files.exists(file(work))) {
            return false;
        }
        Verdicts verdicts = read(work);
        return verdicts.candidates().stream().anyMatch(change -> !verdicts.of(change).isChecked);
    }

    /** Returns all changes, withheld ones included. */
    public List<Change> changes() {
        return changeSet.changes;
    }

    /** Returns the changes that may be applied. */
    public List<Change> verified() {
        return those(change -> objectionTo(change).isEmpty());
    }

    /** Returns why this change must not be applied, if there is a reason. */
    public Optional<Skip> objectionTo(Change change) {
        Verdict verdict = of(change);
        if (verdict.withheld != null) {
            return Optional.of(verdict.withheld);
        }
        boolean isVerified = change.action == Action.DELETE || (verdict.hasPassed && verdict.isChecked);
        return isVerified ? Optional.empty() : Optional.of(UNVERIFIED);
    }

    /** Returns the tests that were taken out of a change, each with the reason. */
    public Map<String, Skip> droppedFrom(Change change) {
        return of(change).dropped;
    }

    /** Returns the change to a test class that {@code generation.json} names. */
    public Change changeTo(String testClass) {
        return those(change -> change.testClass.equals(testClass)).get(0);
    }

    /** Returns the changes that have a new text to verify, and have not been withheld so far. */
    List<Change> candidates() {
        return those(change -> change.action != Action.DELETE && of(change).withheld == null);
    }

    /** Withholds a change, and with it each one that was compiled against its new text. The first reason stands. */
    void withhold(Change change, Skip why) {
        if (of(change).withheld != null) {
            return;
        }
        of(change).withheld = why;
        String reason = "it needs the new text of " + change.file.getFileName() + ".";
        for (Change other : candidates()) {
            if (other.needs.stream().anyMatch(need -> need.file.equals(change.file))) {
                withhold(other, new Skip(why.code, reason, why.nextStep));
            }
        }
    }

    void withholdUnchecked(List<Change> changes, Skip why) {
        changes.stream().filter(change -> !of(change).isChecked).forEach(change -> withhold(change, why));
    }

    Verdict of(Change change) {
        return byFile.computeIfAbsent(change.file.toString(), file -> new Verdict());
    }

    /** Returns what has been declared final in a source so far. The caller may add to the set. */
    Set<Finals> finalsOf(Path source) {
        return finalsBySource.computeIfAbsent(source.toString(), key -> new TreeSet<>());
    }

    /** Saves the change set too, since its lists of tests and fakes shrink when tests are dropped. */
    void save() {
        Json.write(file(work), this);
        Json.write(work.changeSet(), changeSet);
    }

    private List<Change> those(Predicate<Change> condition) {
        return changeSet.changes.stream().filter(condition).collect(Collectors.toList());
    }

    private Verdicts attachedTo(WorkFolder folder) {
        work = folder;
        changeSet = ChangeSet.read(folder);
        return this;
    }

    private static Path file(WorkFolder work) {
        return work.verify().resolve("verdicts.json");
    }

    /** How far one change has come in verification. */
    static final class Verdict {
        Skip withheld;
        boolean hasPassed;
        /** Whether the file's present text has passed the formatter, the compiler and the style checks. */
        boolean isChecked;
        /** Whether the file has been edited since the formatter last saw it. */
        boolean isAmended;
        /** The tests that were taken out of the file, in order, each with the reason. */
        final Map<String, Skip> dropped = new LinkedHashMap<>();
        /** How long the test class took under the build's runner. */
        double seconds;
        /** The hash of the file as the engine staged it, by which {@link Rejections} recognises it. */
        String digest;

        void noteAmended() {
            isAmended = true;
            isChecked = false;
        }
    }
}
