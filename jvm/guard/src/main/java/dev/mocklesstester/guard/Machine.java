package dev.mocklesstester.guard;

import dev.mocklesstester.guard.Scenario.Level;
import java.io.File;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;

/**
 * Notes what user code asks about the machine, its JDK, its user and the place of the checkout. A scenario answers for
 * a smaller and older machine, or for a larger and newer one.
 */
public final class Machine {
    private static final int MANY_CORES = 64;
    private static final long LITTLE_MEMORY = 32L << 20;
    private static final long MUCH_MEMORY = 1L << 36;
    private static final int LARGER = 16;
    private static final String OLD_JAVA = "11.0.2";
    private static final String NEW_JAVA = "45.0.1";

    /** Gives the answers of the older and of the newer machine, for properties whose values code may parse. */
    private static final Map<String, List<String>> PROPERTIES = Map.of(
            "os.arch", List.of("x86", "aarch64"),
            "os.version", List.of("3.1", "99.12"),
            "java.version", List.of(OLD_JAVA, NEW_JAVA),
            "java.runtime.version", List.of(OLD_JAVA + "+9", NEW_JAVA + "+8"),
            "java.vm.version", List.of(OLD_JAVA + "+9", NEW_JAVA + "+8"),
            "java.specification.version", List.of("11", "45"),
            "java.vm.specification.version", List.of("11", "45"),
            "java.class.version", List.of("55.0", "89.0"),
            "sun.arch.data.model", List.of("32", "64"));

    private static final Set<String> OTHER_PROPERTIES = Set.of(
            "java.class.path",
            "java.home",
            "java.library.path",
            "java.runtime.name",
            "java.vendor",
            "java.vendor.url",
            "java.vendor.version",
            "java.version.date",
            "java.vm.info",
            "java.vm.name",
            "java.vm.vendor",
            "sun.java.command",
            "user.home",
            "user.name");

    private static final List<String> SYSTEMS = List.of("Linux", "Mac OS X", "Windows 11");

    private static Properties systemProperties;
    private static Set<String> withheld = Set.of();
    private static String workingDir;

    private Machine() {}

    static void configure(Properties properties, Set<String> withheldNames) {
        withheld = withheldNames;
        workingDir = Path.of("").toAbsolutePath().normalize().toString();
        systemProperties = properties;
    }

    /** This is called at the end of each look-up in any {@code Properties}, and returns the value to give. */
    public static Object property(Object value, Properties properties, Object key) {
        if (properties != systemProperties || !(key instanceof String) || !isWatched((String) key)) {
            return value;
        }
        if (!ThreadRole.isGuarded() || Callers.isJdk()) {
            return value;
        }
        if (key.equals("line.separator")) {
            return Platform.lineSeparator((String) value);
        }
        if (withheld.contains(key)) {
            return Variables.read((String) value, "the property " + key);
        }
        if (key.equals("user.dir")) {
            return place((String) value);
        }
        Level level = read("the property " + key);
        if (level == Level.USUAL || value == null) {
            return value;
        }
        int end = level == Level.LOW ? 0 : 1;
        if (key.equals("os.name")) {
            int own = value.toString().startsWith("Windows") ? 2 : Math.max(0, SYSTEMS.indexOf(value));
            return SYSTEMS.get((own + 1 + end) % SYSTEMS.size());
        }
        return PROPERTIES.containsKey(key) ? PROPERTIES.get(key).get(end) : other(value.toString(), level);
    }

    public static String property(String value, Properties properties, Object key) {
        return (String) property((Object) value, properties, key);
    }

    private static boolean isWatched(String key) {
        return withheld.contains(key)
                || PROPERTIES.containsKey(key)
                || OTHER_PROPERTIES.contains(key)
                || key.equals("os.name")
                || key.equals("user.dir")
                || key.equals("line.separator");
    }

    /** Stands in for {@code Runtime.version}. */
    public static Runtime.Version version() {
        Level level = read("Runtime.version");
        if (level == Level.USUAL) {
            return Runtime.version();
        }
        return Runtime.Version.parse(level == Level.LOW ? OLD_JAVA : NEW_JAVA);
    }

    /** Stands in for the method of {@code Runtime} with the same name, as the three memory methods below do. */
    public static int availableProcessors(Runtime runtime) {
        return (int) choose(read("Runtime.availableProcessors"), 1, runtime.availableProcessors(), MANY_CORES);
    }

    public static long maxMemory(Runtime runtime) {
        return choose(read("Runtime.maxMemory"), LITTLE_MEMORY, runtime.maxMemory(), MUCH_MEMORY);
    }

    public static long totalMemory(Runtime runtime) {
        return choose(read("Runtime.totalMemory"), LITTLE_MEMORY / 2, runtime.totalMemory(), MUCH_MEMORY / 2);
    }

    public static long freeMemory(Runtime runtime) {
        return choose(read("Runtime.freeMemory"), LITTLE_MEMORY / LARGER, runtime.freeMemory(), MUCH_MEMORY / 4);
    }

    /** Takes the result of any other call that describes the machine, and returns the value to give user code. */
    public static long fact(long value, String call) {
        return choose(read(call), Math.min(value, 1), value, value * LARGER + 1);
    }

    public static int fact(int value, String call) {
        return (int) Math.min(Integer.MAX_VALUE, fact((long) value, call));
    }

    public static double fact(double value, String call) {
        Level level = read(call);
        return level == Level.USUAL ? value : level == Level.LOW ? 0 : (Math.abs(value) + 1) * LARGER;
    }

    public static boolean fact(boolean value, String call) {
        return value ^ read(call) != Level.USUAL;
    }

    public static String fact(String value, String call) {
        Level level = read(call);
        return level == Level.USUAL || value == null ? value : other(value, level);
    }

    /** This is called after a call whose answer cannot be made up, such as the list of all processes. */
    public static void fixedFact(String call) {
        Unvariable.read("the machine", call);
    }

    /**
     * This is called with the result of a call that makes a path absolute, and gives it as a checkout elsewhere would.
     * The path of an existing file stays, so that it can still be opened.
     */
    public static String place(String path) {
        if (path == null || !path.startsWith(workingDir) || !FileReads.movesWithCheckout(path)) {
            return path;
        }
        Level level = read("the folder of the checkout");
        if (level == Level.USUAL) {
            return path;
        }
        String moved = level == Level.LOW ? "/w" : workingDir + "/deeper/Another Checkout";
        return new File(moved + path.substring(workingDir.length())).getAbsolutePath();
    }

    public static File place(File file) {
        String moved = place(file.getPath());
        return moved.equals(file.getPath()) ? file : new File(moved);
    }

    public static Path place(Path path) {
        return path.getFileSystem() == FileSystems.getDefault()
                ? place(path.toFile()).toPath()
                : path;
    }

    public static URI place(URI uri) {
        if (!"file".equals(uri.getScheme()) || uri.getAuthority() != null) {
            return uri;
        }
        File file = new File(uri);
        File moved = place(file);
        return moved == file ? uri : moved.toURI();
    }

    private static Level read(String what) {
        Reads.note(Source.MACHINE, what);
        return Scenario.levelOf(Source.MACHINE);
    }

    private static long choose(Level level, long low, long usual, long high) {
        if (level == Level.USUAL) {
            return usual;
        }
        return level == Level.LOW ? Math.min(low, usual) : Math.max(high, usual);
    }

    /** Returns a text that differs from the value at both ends, and in length. */
    private static String other(String value, Level level) {
        String root = value.startsWith("/") ? "/" : "";
        return root + (level == Level.LOW ? "x" : "Another-" + value + "-2");
    }
}
