package dev.mocklesstester.core.engine;

import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.WorkFolder;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * {@code change-set.json}: the changes to the source tree that a goal has staged, for the build to verify and apply.
 * {@code StagedChange} in {@code native/gate} is its twin, and describes the fields.
 */
public final class ChangeSet {
    public List<Change> changes = List.of();

    public static ChangeSet read(WorkFolder work) {
        return Json.read(work.changeSet(), ChangeSet.class);
    }

    public enum Action {
        /** Adds tests to a file, which may be new. A test that the build rejects can be dropped by itself. */
        ADD,
        /** Replaces a file's text, which is taken or refused whole. Tests that it does not list may be failing. */
        REWRITE,
        DELETE
    }

    /** One file to create, replace or delete. */
    public static class Edit {
        /** The file's place in the source tree. */
        public Path file;
        /** The path below a source root, such as {@code com/acme/FeeTest.java}. */
        public Path path;
        /** The SHA-256 of the file as the engine read it, or null if there was none. */
        public String replaces;
        /** The staged file that holds the new text, or null if {@link #file} is to be deleted. */
        public Path staged;
        /** Files that change with this one but that the build never sees, such as its {@code .mockless} record. */
        public List<Edit> companions = List.of();

        public String className() {
            return path.toString().replaceFirst("\\.java$", "").replace(File.separatorChar, '.');
        }
    }

    /** The edit of one test class, with the edits that are applied or withheld together with it. */
    public static final class Change extends Edit {
        public Action action;
        public String testClass;
        public List<String> tests = List.of();
        public Path exec;
        public Path movesTo;
        public Path runnable;
        public List<String> keptLines = List.of();
        public List<Edit> fakes = List.of();
        public List<Need> needs = List.of();

        /** Returns the Java sources. The test class comes last, so that the tree compiles after each write. */
        public List<Edit> sources() {
            List<Edit> all = new ArrayList<>(fakes);
            all.add(this);
            return all;
        }

        /** Returns the sources, each followed by its companions. */
        public List<Edit> edits() {
            List<Edit> all = new ArrayList<>();
            for (Edit source : sources()) {
                all.add(source);
                all.addAll(source.companions);
            }
            return all;
        }
    }

    /** Another test source that the compiler must be given too, since the build may have no class of it. */
    public static final class Need {
        public Path file;
        public Path path;
        /** The file that holds the text to compile, or null if {@link #file} is to be deleted. */
        public Path text;
    }
}
