package dev.mocklesstester.core.report;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.algorithm.myers.MyersDiffWithLinearSpace;
import dev.mocklesstester.core.engine.ChangeSet.Change;
import dev.mocklesstester.core.engine.ChangeSet.Edit;
import dev.mocklesstester.core.io.Disk;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A unified diff for {@code git apply} or {@code patch -p1}. It keeps each file's bytes, whatever their encoding. */
public final class Patch {
    private static final int CONTEXT_LINES = 3;
    private static final String NO_FILE = "/dev/null";

    private final Path root;

    /** Each character stands for one byte, so that files in any encoding pass through unchanged. */
    private final StringBuilder text = new StringBuilder();

    private Patch(Path root) {
        this.root = root;
    }

    /** Writes the patch that makes these changes when it is applied in the folder {@code root}. */
    public static void write(Path file, Path root, List<Change> changes) {
        Patch patch = new Patch(root);
        // Several test files may bring the same fake.
        Set<Path> added = new HashSet<>();
        for (Change change : changes) {
            for (Edit edit : change.edits()) {
                if (edit == change && change.movesTo != null) {
                    patch.add(edit.file, null);
                    patch.add(change.movesTo, edit.staged);
                } else if (added.add(edit.file)) {
                    patch.add(edit.file, edit.staged);
                }
            }
        }
        Disk.writeAtomically(file, patch.text.toString().getBytes(StandardCharsets.ISO_8859_1));
    }

    /** Turns {@code file}, which need not exist, into what {@code replacement} holds. A null replacement deletes it. */
    private void add(Path file, Path replacement) {
        List<String> before = lines(file);
        List<String> after = replacement == null ? List.of() : lines(replacement);
        if (before.equals(after)) {
            return;
        }
        text.append("--- ")
                .append(Files.exists(file) ? name("a/", file) : NO_FILE)
                .append('\n');
        text.append("+++ ").append(after.isEmpty() ? NO_FILE : name("b/", file)).append('\n');
        if (before.isEmpty() || after.isEmpty()) {
            text.append("@@ -" + whole(before) + " +" + whole(after) + " @@\n");
            before.forEach(line -> append("-" + line));
            after.forEach(line -> append("+" + line));
            return;
        }
        var changes = DiffUtils.diff(before, after, new MyersDiffWithLinearSpace<>());
        UnifiedDiffUtils.generateUnifiedDiff("a", "b", before, changes, CONTEXT_LINES).stream()
                .skip(2)
                .forEach(line -> append(line.startsWith("@@") ? line + "\n" : line));
    }

    private void append(String line) {
        text.append(line).append(line.endsWith("\n") ? "" : "\n\\ No newline at end of file\n");
    }

    /** Gives a file's name for a diff header. If it has a space, a tab must end it, or {@code patch} cuts it there. */
    private String name(String side, Path file) {
        String path = side + root.relativize(file).toString().replace(File.separatorChar, '/');
        return new String(path.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1)
                + (path.contains(" ") ? "\t" : "");
    }

    private static String whole(List<String> lines) {
        return lines.isEmpty() ? "0,0" : "1," + lines.size();
    }

    /** Gives a file's lines, each with its line end. */
    private static List<String> lines(Path file) {
        String text = Files.exists(file) ? new String(Disk.read(file), StandardCharsets.ISO_8859_1) : "";
        return text.isEmpty() ? List.of() : List.of(text.split("(?<=\n)"));
    }
}
