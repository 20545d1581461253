package dev.mocklesstester.core.engine;

import com.google.gson.annotations.SerializedName;
import dev.mocklesstester.core.engine.Mutation.Survivor;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.ModelUsage;
import dev.mocklesstester.core.job.Skip;
import dev.mocklesstester.core.job.WorkFolder;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** {@code generation.json}. It is the twin of the engine's {@code Generation}, which explains the fields. */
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

    public List<StagedFile> stagedFiles() {
        return classes.stream()
                .map(result -> result.staged)
                .filter(Objects::nonNull)
                .collect(Collectors.toList());
    }

    public static final class ClassResult {
        @SerializedName("class")
        public String name;

        public Skip skipped;
        public Skip limited;
        public StagedFile staged;
        public List<String> notes = List.of();
        public Mutation mutationBefore;
        public Mutation mutation;
        public Integer unmetMutants;
        public Stats stats;
        public CallOrder callOrder;
        public List<Finding> findings = List.of();
        public ModelResult llm;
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

    /** What one new test adds to the figures. */
    private static final class Share {
        String test;
        int cases;
        List<Kill> kills;
    }

    private static final class Kill {
        int mutant;
        Survivor survivor;
    }

    /** A file below the staging folder. */
    public static class Source {
        public Path path;

        /** The SHA-256 of the file in the source tree that it replaces. */
        public String replaces;

        public String className() {
            return path.toString().replaceFirst("\\.java$", "").replace(File.separatorChar, '.');
        }
    }

    public static final class StagedFile extends Source {
        public String testClass;
        public List<String> newTests;

        /** As a runner counts the new tests: each row of a table is one. */
        public int cases;

        public Path exec;
        public int fakes;

        /** The fakes that it needs, and that other files may. */
        public List<Source> shared = List.of();

        private List<Share> shares = List.of();

        /** This file last, so that the source tree compiles after each. */
        public List<Source> withShared() {
            List<Source> all = new ArrayList<>(shared);
            all.add(this);
            return all;
        }
    }
}
