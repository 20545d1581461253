package dev.mocklesstester.guard;

import java.io.File;
import java.io.IOException;
import java.nio.file.CopyOption;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;

/** Keeps changes to files inside the scratch folder, this JVM's temporary one. A file is a string or a {@link Path}. */
public final class FileHooks {
    /** This is the value of {@code RandomAccessFile.O_RDWR}, which is private. */
    private static final int READ_WRITE = 2;

    private static final int MAX_LINKS = 40;
    /** Writing to these devices is allowed. {@code SecureRandom.setSeed} writes to the last two. */
    private static final Set<String> SINKS =
            File.separatorChar == '\\' ? Set.of("NUL", "nul") : Set.of("/dev/null", "/dev/random", "/dev/urandom");

    private static Path scratch;
    /** A file in the scratch folder that is protected, to stop a test that would empty the real temporary folder. */
    private static Path bystander;

    /** This is set if Landlock, Linux's sandbox, lets no file move to another folder, as before Linux 5.19. */
    static boolean filesStayInTheirFolders;

    private FileHooks() {}

    static void confineTo(String folder) throws IOException {
        scratch = Path.of(folder).toRealPath();
        bystander = scratch.resolve(".mockless-bystander");
        Files.write(bystander, new byte[0]);
    }

    /** Tries to move a file to another folder, since the kernel's version does not say whether Landlock is in force. */
    static void learnWhetherFilesCanMove() throws IOException {
        Path folder = Files.createDirectory(scratch.resolve("moves"));
        Path file = Files.createFile(folder.resolve("file"));
        Path moved = scratch.resolve("moved");
        filesStayInTheirFolders = !file.toFile().renameTo(moved.toFile());
        Files.delete(filesStayInTheirFolders ? file : moved);
        Files.delete(folder);
    }

    /** Checks a change to a file's content or attributes. Such a change follows a link. */
    public static void write(Object file) {
        if (file != null && !SINKS.contains(file.toString())) {
            check("writes", file, true);
        }
    }

    public static void open(Object file, int mode) {
        if ((mode & READ_WRITE) != 0) {
            write(file);
        }
    }

    public static void open(Object file, Set<? extends OpenOption> options) {
        if (options.contains(StandardOpenOption.DELETE_ON_CLOSE)) {
            remove(file);
        }
        if (options.contains(StandardOpenOption.WRITE) || options.contains(StandardOpenOption.APPEND)) {
            write(file);
        }
    }

    public static void create(Object file) {
        // Making sure that the temporary folder exists changes nothing.
        if (file != null && !scratch.toString().equals(file.toString())) {
            check("creates", file, false);
        }
    }

    public static void createIn(File folder) {
        if (folder != null) {
            check("creates", folder.getPath() + File.separator + "a temporary file", false);
        }
    }

    public static void remove(Object file) {
        check("deletes or moves", file, false);
    }

    /** Stops a rename or hard link that only Landlock would refuse, or a test would come to expect that failure. */
    public static void relink(Object from, Object to) {
        if (filesStayInTheirFolders && from != null && to != null && ThreadRole.isGuarded()) {
            if (!Objects.equals(folderOf(from), folderOf(to))) {
                throw Guard.trip("file", "moves " + from + " to another folder, which needs Linux 5.19 under Landlock");
            }
        }
    }

    /** Checks the moves that need a rename: of folders, and atomic ones. Otherwise the JDK falls back on copying. */
    public static void move(Path from, Path to, CopyOption[] options) {
        if (filesStayInTheirFolders
                && (Arrays.asList(options).contains(StandardCopyOption.ATOMIC_MOVE) || Files.isDirectory(from))) {
            relink(from, to);
        }
    }

    public static void removeIn(Path folder, Path file) {
        remove(folder.resolve(file));
    }

    public static void openIn(Path folder, Path file, Set<? extends OpenOption> options) {
        open(folder.resolve(file), options);
    }

    /** Checks both a link and its target, since some attribute views follow a link and some do not. */
    public static void changeAttributes(Object file) {
        check("changes", file, false);
        check("changes", file, true);
    }

    private static String folderOf(Object file) {
        return new File(file.toString()).getAbsoluteFile().getParent();
    }

    private static void check(String verb, Object file, boolean followLast) {
        if (file != null && ThreadRole.isGuarded() && !isInScratch(file.toString(), followLast)) {
            throw Guard.trip("file", verb + " " + file);
        }
    }

    private static boolean isInScratch(String file, boolean followLast) {
        try {
            Path real = resolve(Path.of(file).toAbsolutePath(), followLast, 0);
            return real.startsWith(scratch) && !real.equals(scratch) && !real.equals(bystander);
        } catch (IOException | InvalidPathException unknowable) {
            return false;
        }
    }

    /** Resolves links as the kernel would, though the end of the path need not exist, and a link may dangle. */
    private static Path resolve(Path path, boolean followLast, int links) throws IOException {
        if (links > MAX_LINKS) {
            throw new IOException("A loop of links");
        }
        Path parent = path.getParent();
        if (parent == null) {
            return path;
        }
        Path real = resolve(parent, true, links).resolve(path.getFileName()).normalize();
        if (followLast && Files.isSymbolicLink(real)) {
            return resolve(real.resolveSibling(Files.readSymbolicLink(real)), true, links + 1);
        }
        // On Windows a folder may also be reached through a junction, or by its short name.
        boolean mayBeAlias = followLast && File.separatorChar == '\\' && Files.exists(real);
        return mayBeAlias ? real.toRealPath() : real;
    }
}
