package dev.mocklesstester.core.io;

import dev.mocklesstester.core.MocklessException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.FileSystemException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.Comparator;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** File operations whose failures name the path and the next step. */
public final class Disk {
    /** A longer chain of symbolic links counts as a loop, as it does on Linux. */
    private static final int MOST_LINKS = 40;

    private Disk() {}

    public static byte[] read(Path file) {
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw MocklessException.io("read " + file, e);
        }
    }

    /** Reads a file as UTF-8. Unlike {@code Files.readString}, it accepts malformed bytes. */
    public static String readText(Path file) {
        return new String(read(file), StandardCharsets.UTF_8);
    }

    /** Reads a properties file. A missing one counts as empty. */
    public static Properties readProperties(Path file) {
        Properties properties = new Properties();
        if (Files.isRegularFile(file)) {
            try (InputStream in = Files.newInputStream(file)) {
                properties.load(in);
            } catch (IOException e) {
                throw MocklessException.io("read " + file, e);
            }
        }
        return properties;
    }

    /** Writes a file atomically, as UTF-8. */
    public static void writeText(Path file, String text) {
        writeAtomically(file, text.getBytes(StandardCharsets.UTF_8));
    }

    /**
     * Writes a file so that a reader sees the old content or the new, even if the build is killed. A symbolic link is
     * written through, and a file keeps its mode and owner. One with a second hard link is written in place.
     */
    public static void writeAtomically(Path file, byte[] content) {
        writeAtomically(file, content, file.getParent());
    }

    /** Puts the temporary file in {@code scratch}, so that a build that is killed leaves nothing in the source tree. */
    public static void writeAtomically(Path file, byte[] content, Path scratch) {
        try {
            Path target = endOfLinks(file);
            if (hasOtherNames(target)) {
                Files.write(target, content);
                return;
            }
            try {
                replace(target, content, scratch);
            } catch (AtomicMoveNotSupportedException e) {
                // The scratch folder is on another file system, so the temporary file has to go beside the target.
                replace(target, content, target.getParent());
            }
        } catch (IOException e) {
            throw MocklessException.io("write " + file, e);
        }
    }

    private static void replace(Path file, byte[] content, Path scratch) throws IOException {
        // Files.createTempFile would make a file that only its owner can read, and the move would keep that mode.
        Path partial = scratch.resolve("." + UUID.randomUUID() + ".tmp");
        Files.createDirectories(scratch);
        try {
            Files.write(partial, content);
            copyOwnerAndMode(file, partial);
            Files.createDirectories(file.getParent());
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    /** Follows symbolic links to their end. Unlike {@code toRealPath}, it accepts a missing file there. */
    private static Path endOfLinks(Path file) throws IOException {
        Path path = file;
        for (int followed = 0; Files.isSymbolicLink(path); followed++) {
            if (followed == MOST_LINKS) {
                throw new IOException("its symbolic links form a loop");
            }
            path = path.resolveSibling(Files.readSymbolicLink(path));
        }
        return path;
    }

    private static boolean hasOtherNames(Path file) throws IOException {
        return file.getFileSystem().supportedFileAttributeViews().contains("unix")
                && Files.isRegularFile(file)
                && (Integer) Files.getAttribute(file, "unix:nlink") > 1;
    }

    private static void copyOwnerAndMode(Path from, Path to) throws IOException {
        PosixFileAttributeView view = Files.getFileAttributeView(to, PosixFileAttributeView.class);
        if (view == null || !Files.isRegularFile(from)) {
            return;
        }
        PosixFileAttributes old = Files.readAttributes(from, PosixFileAttributes.class);
        if (!old.permissions().equals(view.readAttributes().permissions())) {
            view.setPermissions(old.permissions());
        }
        try {
            view.setGroup(old.group());
            view.setOwner(old.owner());
        } catch (FileSystemException notPermitted) {
            // Only root may change a file's owner, and only a build that runs as root needs to.
        }
    }

    /** Whether this is a temporary file that {@link #writeAtomically} left behind when it was killed. */
    public static boolean isPartial(Path file) {
        return file.getFileName().toString().matches("\\.[\\p{XDigit}-]{36}\\.tmp");
    }

    public static void copy(Path from, Path to) {
        try {
            Files.createDirectories(to.getParent());
            Files.copy(from, to, StandardCopyOption.REPLACE_EXISTING);
        } catch (IOException e) {
            throw MocklessException.io("copy " + from + " to " + to, e);
        }
    }

    /** Moves a file, and fails if there is one at the new place already. */
    public static void move(Path from, Path to) {
        try {
            Files.createDirectories(to.getParent());
            Files.move(from, to);
        } catch (IOException e) {
            throw MocklessException.io("move " + from + " to " + to, e);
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
        } catch (UncheckedIOException e) {
            // Another run that shares the folder has just renamed or deleted something in it, so list it again.
            if (e.getCause() instanceof NoSuchFileException) {
                return filesBelow(folder);
            }
            throw MocklessException.io("list " + folder, e.getCause());
        }
    }

    /** Deletes a file or a whole folder, if it exists, without following links. */
    public static void delete(Path path) {
        if (!Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        try (Stream<Path> paths = Files.walk(path)) {
            for (Path each : paths.sorted(Comparator.reverseOrder()).collect(Collectors.toList())) {
                Files.deleteIfExists(each);
            }
        } catch (IOException e) {
            throw MocklessException.io("delete " + path, e);
        } catch (UncheckedIOException e) {
            throw MocklessException.io("delete " + path, e.getCause());
        }
    }

    /** Creates a folder, after deleting whatever was at that path. */
    public static Path emptyFolder(Path folder) {
        delete(folder);
        try {
            return Files.createDirectories(folder);
        } catch (IOException e) {
            throw MocklessException.io("create " + folder, e);
        }
    }
}
