package dev.mocklesstester.core.report;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.mocklesstester.core.BuildTool;
import dev.mocklesstester.core.Wording;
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
import java.util.stream.Stream;

/** {@code report.json}; {@code docs/report.md} describes the fields. */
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
    ModelUsage llm;
    List<Threshold> thresholds = List.of();
    List<String> failures = List.of();
    List<String> guardLayers;
    SortedSet<String> failingExistingTests;
    JsonObject testProfile;
    final List<String> notes = new ArrayList<>();
    final List<ClassReport> classes = new ArrayList<>();

    private Report() {}

    /** Writes the module's reports, and prints the closing summary. {@link BuildReport} acts on its failures. */
    public static void write(Job job, Verdicts verdicts) {
        JsonObject engine = Json.read(job.work().generation(), JsonObject.class);
        Generation generation = Json.GSON.fromJson(engine, Generation.class);
        Baseline baseline = Baseline.read(job.work());
        SortedMap<String, Path> classFiles = ClassFiles.in(job.project().classDirs);
        List<Path> execs = new ArrayList<>();
        baseline.exec().ifPresent(execs::add);
        Headline headline = new Headline(job);
        Coverage before = Coverage.ofModule(classFiles, execs, headline);
        List<StagedFile> accepted = generation.stagedFiles().stream()
                .filter(file -> verdicts.objectionTo(file).isEmpty())
                .collect(Collectors.toList());
        accepted.forEach(file -> execs.add(job.work().root().resolve(file.exec)));
        Coverage after = accepted.isEmpty() ? before : Coverage.ofModule(classFiles, execs, headline);

        Report report = new Report();
        report.module = job.project().name;
        report.dryRun = job.options().get(Option.DRY_RUN);
        report.before = before.total();
        report.after = after.total();
        report.classesLeftOut = after.leftOut.size();
        report.guardLayers = generation.guardLayers;
        report.failingExistingTests = baseline.failing();
        report.notes.addAll(generation.notes);
        report.notes.addAll(verdicts.notes());
        report.noteGapsIn(before);
        report.llm = generation.llm;
        report.testProfile = TestComparison.measure(job, generation, verdicts, report.notes);
        JsonArray results = engine.getAsJsonArray("classes");
        for (int i = 0; i < results.size(); i++) {
            ClassResult result = generation.classes.get(i);
            ClassReport entry = describe(job, result, verdicts, classFiles);
            entry.before = before.of(result.name);
            entry.after = after.of(result.name);
            entry.mutationBefore = result.mutationBefore == null ? null : result.mutationBefore.score();
            entry.mutation = entry.status == Status.WITHHELD ? result.mutationBefore : result.mutation;
            entry.findings = Finding.listed(results.get(i).getAsJsonObject().get("findings"));
            entry.counts = !after.leftOut.contains(entry.name)
                    && (entry.skipped == null || !entry.skipped.code.equals("generated"));
            markUncovered(entry, after);
            report.add(entry, result.unmetMutants);
        }
        if (report.mutation != null && !report.classesWithUncountedMutants.isEmpty()) {
            report.notes.add("The mutation score leaves out these classes, whose mutants could not be counted in this"
                    + " run: " + Wording.some(report.classesWithUncountedMutants));
        }
        Threshold.apply(job.options(), report, after);
        History history = History.extend(job, report.module, List.of(report), report.notes);

        JsonObject json = report.withEngineFields(engine, job.tool());
        Json.write(job.work().report(), json);
        JacocoReports.write(after, job.project(), job.work());
        ReportFiles files = new ReportFiles(job.work());
        if (report.dryRun) {
            Patch patch = new Patch(job.buildRoot());
            report.addStagedFiles(job, patch);
            patch.write(files.patch());
        }
        new PageData(job, before, after).write(json, files.pageData());
        Page.write(files.page(), report.module, history, List.of(files.pageData()));
        Markdown.write(files.summary(), job.tool(), List.of(report));
        Summary.print(job, report, generation);
    }

    void addStagedFiles(Job job, Patch patch) {
        classes.stream()
                .filter(entry -> entry.status == Status.STAGED)
                .flatMap(entry -> Stream.concat(entry.fakeFiles.stream(), Stream.of(entry.file)))
                .distinct()
                .forEach(file ->
                        patch.add(job.outputDir().resolve(job.work().staged().relativize(file)), file));
    }

    List<Finding> findings() {
        return classes.stream().flatMap(entry -> entry.findings.stream()).collect(Collectors.toList());
    }

    List<Finding> openFindings() {
        return findings().stream().filter(finding -> !finding.suppressed).collect(Collectors.toList());
    }

    /** A class counts towards the mutation score whether or not any test met its mutants. */
    private void add(ClassReport entry, Integer unmetMutants) {
        classes.add(entry);
        tests += entry.tests;
        cases += entry.cases;
        if (!entry.counts) {
            return;
        }
        if (entry.mutation != null) {
            addMutants(entry.mutationBefore, entry.mutation.score());
        } else if (unmetMutants == null) {
            classesWithUncountedMutants.add(entry.name);
        } else if (unmetMutants > 0) {
            // A test that runs the class may kill some of them.
            addMutants(
                    new Score(unmetMutants, 0, entry.before.line.covered > 0),
                    new Score(unmetMutants, 0, entry.after.line.covered > 0));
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
        ClassReport entry = new ClassReport();
        entry.name = result.name;
        StagedFile file = result.staged;
        if (file == null) {
            entry.status = Status.SKIPPED;
            entry.skipped = result.skipped;
            return entry;
        }
        entry.testClass = file.testClass;
        entry.file = job.work().staged().resolve(file.path);
        Optional<Skip> objection = verdicts.objectionTo(file);
        if (objection.isPresent()) {
            entry.status = Status.WITHHELD;
            entry.skipped = objection.get();
            return entry;
        }
        if (job.options().get(Option.DRY_RUN)) {
            entry.status = Status.STAGED;
        } else {
            entry.status = Status.WRITTEN;
            entry.file = job.outputDir().resolve(file.path);
        }
        entry.newTests = file.newTests;
        entry.tests = file.newTests.size();
        entry.cases = file.cases;
        entry.fakes = file.fakes;
        Path folder = entry.status == Status.STAGED ? job.work().staged() : job.outputDir();
        entry.fakeFiles =
                file.shared.stream().map(fake -> folder.resolve(fake.path)).collect(Collectors.toList());
        entry.limited = result.limited;
        Coverage alone = Coverage.ofClassesRun(classFiles, job.work().root().resolve(file.exec));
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

    /** Whatever else the engine says of the run or of a class is passed on, so a new figure needs no change here. */
    private JsonObject withEngineFields(JsonObject engine, BuildTool tool) {
        JsonObject report = Json.GSON.toJsonTree(this).getAsJsonObject();
        JsonArray results = engine.getAsJsonArray("classes");
        for (int i = 0; i < results.size(); i++) {
            JsonObject result = results.get(i).getAsJsonObject();
            result.remove("staged");
            merge(report.getAsJsonArray("classes").get(i).getAsJsonObject(), result, "findings");
        }
        merge(report, engine, "llm");
        spell(report, tool);
        return report;
    }

    /** String by string, since a model's or a server's words may hold half of what looks like an option. */
    private static JsonElement spell(JsonElement json, BuildTool tool) {
        if (json.isJsonObject()) {
            json.getAsJsonObject().entrySet().forEach(field -> field.setValue(spell(field.getValue(), tool)));
        } else if (json.isJsonArray()) {
            json.getAsJsonArray().asList().replaceAll(item -> spell(item, tool));
        } else if (json.isJsonPrimitive() && json.getAsString().contains("{option:")) {
            return new JsonPrimitive(tool.spell(json.getAsString()));
        }
        return json;
    }

    /** @param partlyRead a field of which the engine says more than this class holds */
    private static void merge(JsonObject to, JsonObject from, String partlyRead) {
        if (from.has(partlyRead)) {
            to.remove(partlyRead);
        }
        from.asMap().forEach(to.asMap()::putIfAbsent);
    }
}
