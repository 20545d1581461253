package dev.mocklesstester.core.job;

import dev.mocklesstester.core.Console;
import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.io.Store;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The folder in which runs leave their work to later runs. It lies outside the build folder, so {@code clean} spares it. */
public final class StateFolder {
    private static final String FORMAT = "mocklesstester state 2";

    /** In a folder of this format, stored results may hold a secret, as workers could read the build's variables. */
    private static final String FIRST_FORMAT = "mocklesstester state 1";

    /** The entries to delete from a {@link #FIRST_FORMAT} folder. Each may quote a secret, or is an outdated cache. */
    private static final List<String> DISCARDED = List.of(
            "classes",
            "mutants",
            "oracles",
            "replies",
            "baseline",
            "analysis",
            "memory.json",
            "memory.json.damaged",
            "call-order.json",
            "call-order.json.damaged");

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
            Disk.writeText(marker, FORMAT + "\n");
        } else if (!format.equals(FORMAT)) {
            if (format.matches("mocklesstester state \\d+")) {
                throw new MocklessException("The state folder " + folder + " has the format '" + format
                        + "', but this version reads '" + FORMAT + "'. It was left as it is. Upgrade MocklessTester,"
                        + " or pass {option:stateDir=FOLDER} to keep this version's state apart.");
            }
            // Refuse a folder of the user's, because our .gitignore would hide their files from git.
            if (!isOurs(folder)) {
                throw new MocklessException(folder + " holds other files than MocklessTester's state. Give"
                        + " {option:stateDir} a folder of its own.");
            }
            if (!text(marker).equals(FORMAT) && Files.exists(marker)) {
                console.warn(Store.setAsideDamaged(marker));
            }
            Disk.writeText(marker, FORMAT + "\n");
        }
        if (!text(folder.resolve(".gitignore")).startsWith(IGNORE_ALL)) {
            Disk.writeText(folder.resolve(".gitignore"), IGNORE_ALL + "\n");
        }
    }

    private static void discardValues(Path folder) {
        DISCARDED.forEach(name -> Disk.delete(folder.resolve(name)));
        Path shards = folder.resolve("shards");
        Disk.filesBelow(shards).stream()
                .map(shards::resolve)
                .filter(StateFolder::isOfFirstFormat)
                .forEach(Disk::delete);
    }

    /** Checks a shard file's own header, since CI may already have copied current shards into an old folder. */
    private static boolean isOfFirstFormat(Path shard) {
        return Arrays.equals(Arrays.copyOf(Disk.read(shard), FIRST_SHARD_FORMAT.length), FIRST_SHARD_FORMAT);
    }

    /**
     * Whether a folder without a valid marker is a state folder all the same. CI may have copied the shards' files into
     * it first, or a run may have been killed just as it began.
     */
    private static boolean isOurs(Path folder) {
        boolean wasUsed = text(folder.resolve(".gitignore")).equals(IGNORE_ALL)
                && Stream.of("classes", "baseline", "analysis").anyMatch(it -> Files.isDirectory(folder.resolve(it)));
        return wasUsed
                || Disk.filesBelow(folder).stream().allMatch(file -> file.startsWith("shards") || Disk.isPartial(file))
                // Read the marker again, since a shard on another machine may have written it meanwhile.
                || text(folder.resolve("format")).equals(FORMAT);
    }

    private static String text(Path file) {
        return Files.isRegularFile(file) ? Disk.readText(file).strip() : "";
    }
}
