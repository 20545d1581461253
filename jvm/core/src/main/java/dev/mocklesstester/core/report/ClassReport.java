package dev.mocklesstester.core.report;

import com.google.gson.annotations.SerializedName;
import dev.mocklesstester.core.engine.Finding;
import dev.mocklesstester.core.engine.Generation.CallOrder;
import dev.mocklesstester.core.engine.Generation.ClassResult;
import dev.mocklesstester.core.engine.Generation.Stats;
import dev.mocklesstester.core.engine.ModelResult;
import dev.mocklesstester.core.engine.Mutation;
import dev.mocklesstester.core.job.Skip;
import dev.mocklesstester.core.job.SkipCode;
import dev.mocklesstester.core.report.Coverage.Figures;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** One class in {@code report.json}; {@code docs/report.md} describes the fields. */
final class ClassReport {
    @SerializedName("class")
    String name;

    Status status = Status.SKIPPED;
    boolean counts;
    int tests;
    int cases;
    String testClass;
    Path file;
    List<String> newTests = List.of();
    int fakes;
    List<Path> fakeFiles = List.of();
    Figures before;
    Figures after;
    int dlc;
    int tlc;
    int depLc;
    Skip skipped;
    Skip limited;
    Mutation.Score mutationBefore;
    Mutation mutation;
    List<String> notes;
    Integer unmetMutants;
    Stats stats;
    CallOrder callOrder;
    List<Finding> findings;
    ModelResult llm;

    /** Copies the parts of the engine's result that do not depend on whether the build accepts the new tests. */
    ClassReport(ClassResult result) {
        name = result.name;
        skipped = result.skipped;
        mutationBefore = result.mutationBefore == null ? null : result.mutationBefore.score();
        mutation = result.mutation;
        notes = result.notes;
        unmetMutants = result.unmetMutants;
        stats = result.stats;
        callOrder = result.callOrder;
        findings = result.findings;
        llm = result.llm;
    }

    /** Groups the classes that got no tests by {@link SkipCode}, in alphabetical order. */
    static Collection<List<ClassReport>> groupSkipped(List<ClassReport> classes) {
        SortedMap<String, List<ClassReport>> byCode = new TreeMap<>();
        for (ClassReport entry : classes) {
            if (entry.skipped != null) {
                byCode.computeIfAbsent(entry.skipped.code.toString(), code -> new ArrayList<>())
                        .add(entry);
            }
        }
        return byCode.values();
    }

    boolean isSkippedAs(SkipCode code) {
        return skipped != null && skipped.code == code;
    }

    enum Status {
        WRITTEN,
        STAGED,
        WITHHELD,
        SKIPPED
    }
}
