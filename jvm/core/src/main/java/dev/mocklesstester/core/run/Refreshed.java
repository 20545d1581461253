package dev.mocklesstester.core.run;

import com.google.gson.annotations.SerializedName;
import dev.mocklesstester.core.io.Json;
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

    /** The new files that the build can compile. Any other still has an error that a person must mend. */
    public List<TestFile> verifiable() {
        List<Path> broken = files.stream()
                .filter(file -> !file.compiles && file.action != Action.DELETE)
                .map(file -> file.file)
                .collect(Collectors.toList());
        return files.stream()
                .filter(file -> file.action == Action.WRITE && file.compiles)
                .filter(file -> file.needs.stream().noneMatch(needed -> broken.contains(needed.get(0))))
                .collect(Collectors.toList());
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
        public List<List<Path>> needs;
        public int tests;
        public boolean compiles;
        public boolean isSafeToRun;
        public List<String> passing;
        public List<String> handWritten;
        public List<Remark> repaired;
        public List<Remark> removed;
        public List<Change> changes;
        public List<Remark> left;

        /** The build's compiler has taken it, and its runner too if it is safe to run. */
        public boolean isVerified;

        /** Below a source root. */
        public Path path() {
            return Path.of(testClass.replace('.', '/') + ".java");
        }

        /** @param why completes "The file was left as it is, since" */
        public void withhold(String why) {
            action = Action.KEEP;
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
