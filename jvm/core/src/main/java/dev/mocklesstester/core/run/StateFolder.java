package dev.mocklesstester.core.run;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.io.Disk;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** The folder that outlives {@code clean}. */
final class StateFolder {
    private static final String FORMAT = "mocklesstester state 1";

    private StateFolder() {}

    /** Creates the folder, or checks that it is ours and in a format that this version reads. */
    static synchronized void open(Path folder) {
        Path marker = folder.resolve("format");
        if (Files.isRegularFile(marker)) {
            String format = new String(Disk.read(marker), StandardCharsets.UTF_8).strip();
            if (!format.equals(FORMAT)) {
                throw new MocklessException("The state folder " + folder + " has the format '" + format
                        + "', but this version reads '" + FORMAT + "'. Delete it, or pass {option:stateDir=FOLDER}.");
            }
        } else if (Disk.filesBelow(folder).isEmpty()) {
            Disk.writeAtomically(marker, (FORMAT + "\n").getBytes(StandardCharsets.UTF_8));
        } else {
            // Our .gitignore would hide the user's files from git.
            throw new MocklessException(folder
                    + " holds other files than MocklessTester's state. Give {option:stateDir} a folder of its own.");
        }
        if (!Files.exists(folder.resolve(".gitignore"))) {
            Disk.writeAtomically(folder.resolve(".gitignore"), "*\n".getBytes(StandardCharsets.UTF_8));
        }
    }
}
