package dev.mocklesstester.core.report;

import com.google.gson.annotations.SerializedName;
import dev.mocklesstester.core.engine.Mutation;
import dev.mocklesstester.core.job.Skip;
import dev.mocklesstester.core.report.Coverage.Figures;
import java.nio.file.Path;
import java.util.List;

/** One class in {@code report.json}; {@code docs/report.md} describes the fields. */
final class ClassReport {
    @SerializedName("class")
    String name;

    Status status;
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
    List<Finding> findings = List.of();

    enum Status {
        @SerializedName("written")
        WRITTEN,
        @SerializedName("staged")
        STAGED,
        @SerializedName("withheld")
        WITHHELD,
        @SerializedName("skipped")
        SKIPPED
    }
}
