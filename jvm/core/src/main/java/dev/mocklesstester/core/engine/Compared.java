package dev.mocklesstester.core.engine;

import com.google.gson.annotations.SerializedName;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.WorkFolder;
import java.nio.file.Path;
import java.util.List;

/** The file {@code diff/result.json}, in which {@code native/goals/diff} says how two versions differ. */
public final class Compared {
    int formatVersion;
    /** The label of the old side. */
    public String before;
    /** New crashes come first. */
    public List<Difference> differences = List.of();
    /** The changed lines. There are none if the compiled code is the same. */
    public List<Change> changes = List.of();

    public List<String> apiChanges = List.of();
    /** The changed classes for which there was no time. */
    public List<String> left = List.of();

    public List<String> notes = List.of();

    public static Path file(WorkFolder work) {
        return work.diff().resolve("result.json");
    }

    public static Compared read(WorkFolder work) {
        return Json.read(file(work), Compared.class);
    }

    public enum Kind {
        NEW_CRASH,
        EXCEPTION,
        RESULT,
        STATE,
        COLLABORATOR,
        FIXED_CRASH
    }

    public enum Status {
        DIFFERS,
        NO_DIFFERENCE_SEEN,
        NOT_REACHED,
        /** New code, to which no call leads that both versions have. */
        NOT_COMPARED
    }

    public static final class Difference {
        public String id;
        public Kind kind;

        @SerializedName("class")
        public String className;

        public String method;
        /** The changed lines that cause it, as positions in {@link Compared#changes}. */
        public List<Integer> changes = List.of();
        /** The set-up in Java, which may be empty. */
        public String example;

        public String expression;
        public String was;
        public String now;
        /** The test's file, below the work folder. */
        public String test;

        public String testSource;
        public boolean canBeAccepted;
        /** Whether the example uses only what is public. */
        public boolean isPublic = true;
    }

    public static final class Change {
        @SerializedName("class")
        public String className;

        public String method;
        /** The source file below the module. It and the lines are null where they are not known. */
        public String file;

        public Integer firstLine;
        public Integer lastLine;
        public Status status;
        /** How many programs ran these lines in both versions. */
        public long runs;
    }
}
