package dev.mocklesstester.core.engine;

import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.WorkFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The file {@code refresh/result.json}, in which {@code native/goals/refresh} says what it found in each test file. */
public final class Refreshed {
    int formatVersion;
    public List<TestFile> files = List.of();

    public static Path folder(WorkFolder work) {
        return work.root().resolve("refresh");
    }

    public static Path file(WorkFolder work) {
        return folder(work).resolve("result.json");
    }

    public static Refreshed read(WorkFolder work) {
        return Json.read(file(work), Refreshed.class);
    }

    public void save(WorkFolder work) {
        Json.write(file(work), this);
    }

    public enum Action {
        KEEP,
        WRITE,
        DELETE
    }

    public static final class TestFile {
        public String testClass;
        public Path file;
        public Action action;
        public Path movesTo;
        public int tests;
        public List<Remark> repaired;
        public List<Remark> removed;
        public List<Remark> toRemove;
        public List<Change> changes;
        public List<Remark> left;

        /** Notes that the change was not applied. {@code why} completes "The file was left as it is, since". */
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
        /** The method or field that the remark is about, or null if it is about the whole file. */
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
