package dev.mocklesstester.core.io;

import dev.mocklesstester.core.MocklessException;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** File operations whose failures name the path and the next step. */
public final class Disk {
    private Disk() {}

    public static byte[] read(Path file) {
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw MocklessException.io("read " + file, e);
        }
    }

    /** A reader, or a build that is killed, sees the old content or the new and never a part. */
    public static void writeAtomically(Path file, byte[] content) {
        // Not createTempFile, whose owner-only permissions would end up on the destination.
        Path partial = file.resolveSibling("." + UUID.randomUUID() + ".tmp");
        try {
            Files.createDirectories(file.getParent());
            try {
                Files.write(partial, content);
                Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(partial);
            }
        } catch (IOException e) {
            throw MocklessException.io("write " + file, e);
        }
    }

    public static void copy(Path from, Path to) {
        try {
            Files.createDirectories(to.getParent());
            Files.copy(from, to, StandardCopyOption.REPLACE_EXISTING);
        } catch (IOException e) {
            throw MocklessException.io("copy " + from + " to " + to, e);
        }
    }

    /** The files below a folder, relative to it and sorted; none if there is no such folder. */
    public static List<Path> filesBelow(Path folder) {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> paths = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            return paths.filter(Files::isRegularFile)
                    .map(folder::relativize)
                    .sorted()
                    .collect(Collectors.toList());
        } catch (IOException e) {
            throw MocklessException.io("list " + folder, e);
        }
    }

    /** Deletes a file or a whole folder, if it exists, without following links. */
    public static void delete(Path path) {
        if (!Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        try (Stream<Path> paths = Files.walk(path)) {
            for (Path each : paths.sorted(Comparator.reverseOrder()).collect(Collectors.toList())) {
                Files.delete(each);
            }
        } catch (IOException e) {
            throw MocklessException.io("delete " + path, e);
        }
    }

    /** Leaves an empty folder at this path. */
    public static Path emptyFolder(Path folder) {
        delete(folder);
        try {
            return Files.createDirectories(folder);
        } catch (IOException e) {
            throw MocklessException.io("create " + folder, e);
        }
    }
}
