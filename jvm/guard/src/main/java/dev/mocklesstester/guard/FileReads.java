package dev.mocklesstester.guard;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.zip.ZipEntry;

/**
 * Keeps user code from the files that another checkout would not have: those outside it, and those that git ignores.
 * They may hold secrets, and a test that looks for one takes another path wherever it is there, or is not.
 */
public final class FileReads {
    private enum Rule {
        CHECKOUT,
        /** The path may be read wherever it is: it is on the classpath, in the JDK or in the scratch folder. */
        OPEN,
        IGNORED
    }

    private static final Set<String> DEVICES = Set.of("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom");

    /** The rule of a path is that of its nearest ancestor which has one. */
    private static final Map<Path, Rule> RULES = new HashMap<>();

    private static final Set<Path> HOLDERS_OF_IGNORED = new HashSet<>();
    private static final Set<String> IGNORED_RESOURCES = new HashSet<>();

    private static Path scratch;
    private static volatile boolean configured;

    private FileReads() {}

    /**
     * Each line of the file is a sign and a path: {@code =} for the checkout, {@code +} for what may be read wherever
     * it is, {@code -} for what is ignored, and {@code !} for the name of an ignored resource in any jar.
     */
    static void configure(Path rules, Path scratchFolder) throws IOException {
        scratch = scratchFolder.toAbsolutePath().normalize();
        add(Path.of(System.getProperty("java.home")), Rule.OPEN);
        for (String line : Files.readAllLines(rules)) {
            String path = line.substring(1);
            try {
                if (line.charAt(0) == '!') {
                    IGNORED_RESOURCES.add(path);
                } else {
                    add(Path.of(path), Rule.values()["=+-".indexOf(line.charAt(0))]);
                }
            } catch (InvalidPathException notInThisLocale) {
                // A path that this locale cannot spell needs no rule, since user code cannot name it either.
            }
        }
        add(scratch, Rule.OPEN);
        configured = true;
    }

    private static void add(Path path, Rule rule) throws IOException {
        Path real = Files.exists(path) ? path.toRealPath() : path;
        for (Path name : new Path[] {path.toAbsolutePath().normalize(), real}) {
            RULES.put(name, rule);
            for (Path holder = name.getParent(); rule == Rule.IGNORED && holder != null; holder = holder.getParent()) {
                HOLDERS_OF_IGNORED.add(holder);
            }
        }
    }

    /** Checks a file, a string or a {@link Path}. A static initialiser is told that a forbidden one is missing. */
    public static void open(Object file) throws FileNotFoundException {
        Path path = absolute(file);
        if (path != null && isForeign(path, rule(path))) {
            throw new FileNotFoundException(file + " (No such file or directory)");
        }
    }

    /** This is called before a question about a file, such as whether it exists. */
    public static void look(Object file) {
        Path path = absolute(file);
        // The folders above the scratch folder are allowed, since making a folder or a canonical path looks at them.
        if (path != null && !scratch.startsWith(path)) {
            isForeign(path, rule(path));
        }
    }

    public static void list(Object folder) {
        Path path = absolute(folder);
        if (path != null) {
            Rule rule = rule(path);
            isForeign(path, rule == Rule.CHECKOUT && HOLDERS_OF_IGNORED.contains(path) ? Rule.IGNORED : rule);
        }
    }

    /** Checks an entry of a jar, since another module's jar holds that module's ignored resources too. */
    public static void openEntry(ZipEntry entry) throws FileNotFoundException {
        if (configured && entry != null && IGNORED_RESOURCES.contains(entry.getName()) && ThreadRole.isGuarded()) {
            Unvariable.read("a file that git ignores", entry.getName());
            throw new FileNotFoundException(entry.getName());
        }
    }

    /** Whether a scenario may move this path with the checkout. A file's path must stay, as a test could open it. */
    static boolean movesWithCheckout(String file) {
        Path path = absolute(file);
        if (path == null || path.startsWith(scratch)) {
            return false;
        }
        ThreadRole role = ThreadRole.current();
        role.inGuard = true;
        try {
            return !Files.isRegularFile(path);
        } finally {
            role.inGuard = false;
        }
    }

    /**
     * Returns whether user code reads a file that another checkout would lack. If a test made the read, and not a
     * static initialiser, it throws to stop that test.
     */
    private static boolean isForeign(Path path, Rule rule) {
        if (rule == Rule.CHECKOUT || rule == Rule.OPEN) {
            if (!path.startsWith(scratch)) {
                Reads.noteIfMissing(path);
            }
            return false;
        }
        // Any jar is allowed, since a class loader also looks for those that a manifest names.
        if (path.toString().endsWith(".jar") || DEVICES.contains(path.toString()) || !Readers.isUserCode()) {
            return false;
        }
        String name = rule == null ? path.toString() : String.valueOf(path.getFileName());
        Unvariable.read(rule == null ? "a file outside the checkout" : "a file that git ignores", name);
        return true;
    }

    /** Returns the rule of the path or its nearest ancestor with one, or null if there is none. */
    private static Rule rule(Path path) {
        for (Path ancestor = path; ancestor != null; ancestor = ancestor.getParent()) {
            Rule rule = RULES.get(ancestor);
            if (rule != null) {
                return rule;
            }
        }
        return null;
    }

    /** Returns the file's absolute path, or null if this read need not be checked. */
    private static Path absolute(Object file) {
        if (!configured || file == null || !ThreadRole.isGuarded() || ThreadRole.current().inGuard) {
            return null;
        }
        if (file instanceof Path) {
            Path path = (Path) file;
            return path.getFileSystem() == FileSystems.getDefault()
                    ? path.toAbsolutePath().normalize()
                    : null;
        }
        try {
            return Path.of(file.toString()).toAbsolutePath().normalize();
        } catch (InvalidPathException namesNoFile) {
            return null;
        }
    }
}
