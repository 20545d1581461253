package dev.mocklesstester.core.job;

import dev.mocklesstester.core.Console;
import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.io.Disk;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The folder that outlives {@code clean}. */
public final class StateFolder {
    private static final String FORMAT = "mocklesstester state 2";

    /** Under this format, workers could read the build's variables, so what they found may hold a secret. */
    private static final String FIRST_FORMAT = "mocklesstester state 1";

    private static final List<String> FROM_WORKERS =
            List.of("classes", "mutants", "oracles", "replies", "memory.json", "call-order.json");

    private static final byte[] FIRST_SHARD_FORMAT = "mocklesstester shard 1\n".getBytes(StandardCharsets.UTF_8);
    private static final String IGNORE_ALL = "*";

    private StateFolder() {}

    /** Creates the folder, or checks that it is ours and in a format that this version reads. */
    public static synchronized void open(Path folder, Console console) {
        Path marker = folder.resolve("format");
        String format = text(marker);
        if (format.equals(FIRST_FORMAT)) {
            discardValues(folder);
            console.info("Discarded the stored results of the last version, which may hold values of variables and"
                    + " properties. Each class is searched again; its tests and the history stay.");
            Disk.writeAtomically(marker, (FORMAT + "\n").getBytes(StandardCharsets.UTF_8));
        } else if (!format.equals(FORMAT)) {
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

    private static void discardValues(Path folder) {
        FROM_WORKERS.forEach(name -> Disk.delete(folder.resolve(name)));
        for (Path file : Disk.filesBelow(folder)) {
            // The build's rejections quote the messages of tests.
            boolean mayQuote = file.endsWith("withheld.json") || file.toString().endsWith(".damaged");
            if (mayQuote || (file.startsWith("shards") && isOfFirstFormat(folder.resolve(file)))) {
                Disk.delete(folder.resolve(file));
            }
        }
    }

    /** CI may already have brought this version's shards into the folder that it kept. */
    private static boolean isOfFirstFormat(Path shard) {
        return Arrays.equals(Arrays.copyOf(Disk.read(shard), FIRST_SHARD_FORMAT.length), FIRST_SHARD_FORMAT);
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
