package dev.mocklesstester.core.run;

import dev.mocklesstester.core.Console;
import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.io.Disk;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The folder that outlives {@code clean}. */
final class StateFolder {
    private static final String FORMAT = "mocklesstester state 1";
    private static final String IGNORE_ALL = "*";

    private StateFolder() {}

    /** Creates the folder, or checks that it is ours and in a format that this version reads. */
    static synchronized void open(Path folder, Console console) {
        Path marker = folder.resolve("format");
        String format = text(marker);
        if (!format.equals(FORMAT)) {
            if (format.matches("mocklesstester state \\d+")) {
                throw new MocklessException("The state folder " + folder + " has the format '" + format
                        + "', but this version reads '" + FORMAT + "'. It was left as it is. Upgrade MocklessTester,"
                        + " or pass {option:stateDir=FOLDER} to keep this version's state apart.");
            }
            // Our .gitignore would hide the user's files from git.
            if (!isOurs(folder)) {
                throw new MocklessException(folder + " holds other files than MocklessTester's state. Give"
                        + " {option:stateDir} a folder of its own.");
            }
            if (!text(marker).equals(FORMAT) && Files.exists(marker)) {
                console.warn(Disk.setAside(marker));
            }
            Disk.writeAtomically(marker, (FORMAT + "\n").getBytes(StandardCharsets.UTF_8));
        }
        if (!text(folder.resolve(".gitignore")).startsWith(IGNORE_ALL)) {
            Disk.writeAtomically(folder.resolve(".gitignore"), (IGNORE_ALL + "\n").getBytes(StandardCharsets.UTF_8));
        }
    }

    /** Without a sound marker. CI may have brought the shards' files first, or a run been killed as it began. */
    private static boolean isOurs(Path folder) {
        boolean wasUsed = text(folder.resolve(".gitignore")).equals(IGNORE_ALL)
                && Stream.of("classes", "baseline", "analysis").anyMatch(it -> Files.isDirectory(folder.resolve(it)));
        return wasUsed
                || Disk.filesBelow(folder).stream().allMatch(file -> file.startsWith("shards") || Disk.isPartial(file))
                // A shard on another machine may have set it up meanwhile.
                || text(folder.resolve("format")).equals(FORMAT);
    }

    private static String text(Path file) {
        return Files.isRegularFile(file) ? new String(Disk.read(file), StandardCharsets.UTF_8).strip() : "";
    }
}
