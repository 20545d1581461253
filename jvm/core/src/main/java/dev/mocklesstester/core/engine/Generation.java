package dev.mocklesstester.core.engine;

import com.google.gson.annotations.SerializedName;
import dev.mocklesstester.core.engine.Mutation.Survivor;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.ModelUsage;
import dev.mocklesstester.core.job.Skip;
import dev.mocklesstester.core.job.WorkFolder;
import java.util.ArrayList;
import java.util.List;

/** The results in {@code generation.json}. {@code Generation} in {@code native/results} explains the fields. */
public final class Generation {
    public String engine;
    public List<String> guardLayers = List.of();
    public List<ClassResult> classes = List.of();
    public List<String> notes = List.of();
    public long indexMillis;
    public ModelUsage llm;

    public static Generation read(WorkFolder work) {
        return Json.read(work.generation(), Generation.class);
    }

    public static final class ClassResult {
        @SerializedName("class")
        public String name;

        public Skip skipped;
        public Skip limited;
        public List<Gap> gaps = List.of();
        public List<long[]> changedLines = List.of();
        public StagedFile staged;
        public List<String> notes = new ArrayList<>();
        public Mutation mutationBefore;
        public Mutation mutation;
        public Integer unmetMutants;
        public Stats stats;
        public CallOrder callOrder;
        public List<Finding> findings = List.of();
        public ModelResult llm;
    }

    public static final class Gap {
        public String code;
        public String reason;
        public String nextStep;
        public List<String> methods = List.of();
    }

    public static final class Stats {
        double seconds;
        double searchSeconds;
        long executions;
        long statements;
        int corpus;
        boolean reused;
    }

    public static final class CallOrder {
        List<Edge> edges;
        int methodsLeftOut;
    }

    private static final class Edge {
        String from;
        String to;
        String kind;
        double probability;
    }

    /** The test cases and killed mutants of one new test, to subtract if the build rejects that test. */
    public static final class Share {
        public String test;
        public int cases;
        public List<Kill> kills;
    }

    public static final class Kill {
        public int mutant;
        public Survivor survivor;
    }

    /** The counts for a class's new tests. The {@link ChangeSet} says which files hold them. */
    public static final class StagedFile {
        public String testClass;
        public int cases;
        public int fakes;
        public List<Share> shares = List.of();
    }
}
