package dev.mocklesstester.core.engine;

import com.google.gson.annotations.SerializedName;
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

/** What the later steps use of {@code generation.json}; {@code native/engine/src/generation.rs} describes it. */
public final class Generation {
    public List<String> guardLayers = List.of();
    public List<ClassResult> classes = List.of();
    public List<String> notes = List.of();

    /** Null if no model was used. */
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
        public Mutation mutationBefore;
        public Mutation mutation;

        /** How many mutants it has, if no test met them. Null if they were not counted either. */
        public Integer unmetMutants;

        /** Null if the model did not work on it. */
        public Loop llm;
    }

    public static final class Loop {
        public int iterations;
        public int testsWritten;
        public int passedAtOnce;
        public int passed;
        public int kept;
        public List<Disagreement> disagreements = List.of();
    }

    /** The model expected one value, and the code gave another. */
    public static final class Disagreement {
        public String test;
        public String expression;
        public String expected;
        public String actual;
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

        /** This file last, so that the source tree compiles after each. */
        public List<Source> withShared() {
            List<Source> all = new ArrayList<>(shared);
            all.add(this);
            return all;
        }
    }
}
