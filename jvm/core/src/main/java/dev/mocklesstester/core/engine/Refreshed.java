package dev.mocklesstester.core.engine;

import com.google.gson.annotations.SerializedName;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.WorkFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** {@code refresh/result.json}; {@code native/engine/src/refresh/record.rs} describes it. The later steps add to it. */
public final class Refreshed {
    int formatVersion;
    public List<TestFile> files = List.of();

    public static Path folder(WorkFolder work) {
        return work.root().resolve("refresh");
    }

    public static Refreshed read(WorkFolder work) {
        return Json.read(folder(work).resolve("result.json"), Refreshed.class);
    }

    public void save(WorkFolder work) {
        Json.write(folder(work).resolve("result.json"), this);
    }

    /** The files that are to get a new text, none of which has been withheld so far. */
    public List<TestFile> toWrite() {
        return files.stream().filter(file -> file.action == Action.WRITE).collect(Collectors.toList());
    }

    public enum Action {
        @SerializedName("keep")
        KEEP,
        @SerializedName("write")
        WRITE,
        @SerializedName("delete")
        DELETE
    }

    public static final class TestFile {
        public String testClass;
        public Path file;
        public String replaces;
        public Action action;
        public Path staged;
        public Path checked;
        public Path movesTo;
        public String newClass;
        public List<List<Path>> needs;
        public int tests;
        public boolean compiles;
        public boolean isSafeToRun;
        public List<String> passing;
        public List<String> handWritten;
        public List<Remark> repaired;
        public List<Remark> removed;
        public List<Remark> toRemove;
        public List<Change> changes;
        public List<Remark> left;

        /** How many of the build's three checks it has come through: the compiler, the style checks and the runner. */
        public int checksPassed;

        public boolean isWithheld;

        /** The one that its new text declares. */
        public String className() {
            return newClass == null ? testClass : newClass;
        }

        /** Of its new text, below a source root. */
        public Path path() {
            return Path.of(className().replace('.', '/') + ".java");
        }

        /** @param why completes "The file was left as it is, since" */
        public void withhold(String why) {
            action = Action.KEEP;
            isWithheld = true;
            repaired = List.of();
            removed = List.of();
            Remark remark = new Remark();
            remark.text = "The file was left as it is, since " + why;
            left = new ArrayList<>(left);
            left.add(remark);
        }
    }

    public static final class Remark {
        /** Null if it is about the whole file. */
        public String member;

        public String text;
    }

    public static final class Change {
        public String test;
        public String expression;
        public String row;
        public String before;
        public String after;
        public boolean canBeUpdated;
    }
}
