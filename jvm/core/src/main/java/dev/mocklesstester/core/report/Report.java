package dev.mocklesstester.core.report;

import com.google.gson.JsonElement;
import dev.mocklesstester.core.Wording;
import dev.mocklesstester.core.engine.ChangeSet.Change;
import dev.mocklesstester.core.engine.Finding;
import dev.mocklesstester.core.engine.Generation;
import dev.mocklesstester.core.engine.Generation.ClassResult;
import dev.mocklesstester.core.engine.Generation.StagedFile;
import dev.mocklesstester.core.engine.Mutation;
import dev.mocklesstester.core.engine.Mutation.Score;
import dev.mocklesstester.core.io.ClassFiles;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.ModelUsage;
import dev.mocklesstester.core.job.Skip;
import dev.mocklesstester.core.job.SkipCode;
import dev.mocklesstester.core.options.Option;
import dev.mocklesstester.core.report.ClassReport.Status;
import dev.mocklesstester.core.report.Coverage.Figures;
import dev.mocklesstester.core.verify.Baseline;
import dev.mocklesstester.core.verify.Verdicts;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Defines {@code report.json}, from which the page and the summaries are made. {@code docs/report.md} describes it. */
public final class Report {
    final int formatVersion = 1;
    String module;
    boolean dryRun;
    int tests;
    int cases;
    Figures before;
    Figures after;
    Score mutationBefore;
    Score mutation;
    final SortedSet<String> classesWithUncountedMutants = new TreeSet<>();
    int classesLeftOut;
    List<MissedLines.Cause> missedLines = List.of();

    /** The changed lines that no test covers. It is null without the option {@code since}. */
    List<MissedLines.Lines> uncoveredChanges;

    String engine;
    ModelUsage llm;
    long indexMillis;
    List<Threshold> thresholds = List.of();
    List<String> failures = List.of();
    List<String> guardLayers;
    SortedSet<String> failingExistingTests;

    /** Compares hand-written with generated tests. The engine defines its form, and Java only passes it on. */
    JsonElement testProfile;

    final List<String> notes = new ArrayList<>();
    final List<ClassReport> classes = new ArrayList<>();

    private Report() {}

    /** Writes the module's reports, and prints the closing summary. {@link BuildReport} acts on its failures. */
    public static void write(Job job, Verdicts verdicts) {
        Generation generation = Generation.read(job.work());
        Baseline baseline = Baseline.read(job.work());
        SortedMap<String, Path> classFiles = ClassFiles.in(job.project().classDirs);
        List<Path> execs = new ArrayList<>();
        Optional.ofNullable(baseline.exec).ifPresent(execs::add);
        Coverage before = Coverage.ofModule(classFiles, execs, job);
        List<Change> accepted = verdicts.verified();
        accepted.forEach(change -> execs.add(change.exec));
        Coverage after = accepted.isEmpty() ? before : Coverage.ofModule(classFiles, execs, job);

        Report report = new Report();
        report.module = job.project().name;
        report.dryRun = job.options().get(Option.DRY_RUN);
        report.before = before.total();
        report.after = after.total();
        report.classesLeftOut = after.leftOut.size();
        report.guardLayers = generation.guardLayers;
        report.failingExistingTests = baseline.failing;
        report.notes.addAll(baseline.notes);
        report.notes.addAll(generation.notes);
        report.notes.addAll(verdicts.notes);
        report.noteGapsIn(before);
        report.engine = generation.engine;
        report.llm = generation.llm;
        report.indexMillis = generation.indexMillis;
        report.testProfile = TestComparison.measure(job, accepted, report.notes);
        MissedLines missed = new MissedLines();
        for (ClassResult result : generation.classes) {
            ClassReport entry = describe(job, result, verdicts, classFiles);
            entry.before = before.of(result.name);
            entry.after = after.of(result.name);
            entry.counts = !after.leftOut.contains(entry.name) && !entry.isSkippedAs(SkipCode.GENERATED);
            markUncovered(entry, after);
            report.add(entry);
            if (entry.counts) {
                missed.add(result, entry, after);
            }
        }
        report.missedLines = missed.causes();
        boolean isAboutChanges = job.options().find(Option.SINCE).isPresent()
                || generation.classes.stream().anyMatch(result -> !result.changedLines.isEmpty());
        if (isAboutChanges && !after.lacksLineNumbers()) {
            report.uncoveredChanges = missed.changed();
        }
        if (report.mutation != null && !report.classesWithUncountedMutants.isEmpty()) {
            report.notes.add("The mutation score leaves out these classes, whose mutants could not be counted in this"
                    + " run: " + Wording.some(report.classesWithUncountedMutants));
        }
        Threshold.apply(job.options(), report, after);
        History history = History.ofModule(job, report);

        Json.write(job.work().report(), Json.spelling(job.tool()).toJsonTree(report));
        JacocoReports.write(job, after);
        ReportFiles files = new ReportFiles(job.work());
        if (report.dryRun) {
            Patch.write(files.patch(), job.buildRoot(), accepted);
        }
        new PageData(job, before, after).write(report, files.pageData());
        Page.write(files.page(), report.module, history, List.of(files.pageData()));
        Markdown.write(files.summary(), job.tool(), List.of(report));
        Summary.print(job, report);
    }

    List<Finding> findings() {
        return classes.stream().flatMap(entry -> entry.findings.stream()).collect(Collectors.toList());
    }

    List<Finding> openFindings() {
        return findings().stream().filter(finding -> !finding.suppressed).collect(Collectors.toList());
    }

    /** Adds a class to the totals. Its mutants count in the score even if no test was run against them. */
    private void add(ClassReport entry) {
        classes.add(entry);
        tests += entry.tests;
        cases += entry.cases;
        if (!entry.counts) {
            return;
        }
        if (entry.mutation != null) {
            addMutants(entry.mutationBefore, entry.mutation.score());
        } else if (entry.unmetMutants == null) {
            classesWithUncountedMutants.add(entry.name);
        } else if (entry.unmetMutants > 0) {
            // No test was run against these mutants. If one covers the class, zero kills is only a lower bound.
            addMutants(
                    new Score(entry.unmetMutants, 0, entry.before.line.covered > 0),
                    new Score(entry.unmetMutants, 0, entry.after.line.covered > 0));
        }
    }

    private void addMutants(Score before, Score after) {
        mutationBefore = mutationBefore == null ? before : mutationBefore.plus(before);
        mutation = mutation == null ? after : mutation.plus(after);
    }

    private static void markUncovered(ClassReport entry, Coverage coverage) {
        if (entry.mutation == null) {
            return;
        }
        for (Mutation.Survivor survivor : entry.mutation.survivors) {
            if (survivor.status == Mutation.Status.ALIVE && coverage.misses(entry.name, survivor.line)) {
                survivor.status = Mutation.Status.UNCOVERED;
            }
        }
    }

    private static ClassReport describe(
            Job job, ClassResult result, Verdicts verdicts, SortedMap<String, Path> classFiles) {
        ClassReport entry = new ClassReport(result);
        StagedFile file = result.staged;
        if (file == null) {
            return entry;
        }
        entry.testClass = file.testClass;
        Change change = verdicts.changeTo(file.testClass);
        entry.file = change.staged;
        Optional<Skip> objection = verdicts.objectionTo(change);
        if (objection.isPresent()) {
            entry.status = Status.WITHHELD;
            entry.skipped = objection.get();
            entry.mutation = result.mutationBefore;
            return entry;
        }
        if (job.options().get(Option.DRY_RUN)) {
            entry.status = Status.STAGED;
        } else {
            entry.status = Status.WRITTEN;
            entry.file = change.file;
        }
        entry.newTests = change.tests;
        entry.tests = change.tests.size();
        entry.cases = file.cases;
        entry.fakes = file.fakes;
        entry.fakeFiles = change.fakes.stream()
                .map(fake -> entry.status == Status.STAGED ? fake.staged : fake.file)
                .collect(Collectors.toList());
        entry.limited = result.limited;
        Coverage alone = Coverage.ofClassesRun(classFiles, change.exec);
        entry.dlc = alone.of(result.name).line.covered;
        entry.tlc = alone.total().line.covered;
        entry.depLc = entry.tlc - entry.dlc;
        return entry;
    }

    private void noteGapsIn(Coverage baseline) {
        if (!baseline.unreadable.isEmpty()) {
            notes.add("JaCoCo cannot read these classes, so the figures leave them out: "
                    + Wording.some(baseline.unreadable));
        }
        if (!baseline.stale.isEmpty()) {
            notes.add("The existing tests' coverage was recorded for another version of these classes, so they count"
                    + " as uncovered: " + Wording.some(baseline.stale));
        }
    }
}
