package dev.mocklesstester.core.options;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The one table of options. Both plugins, their help and {@code docs/configuration.md} are made from it. */
public final class Option<T> {
    private static final List<Option<?>> ALL = new ArrayList<>();

    public static final Option<List<String>> CLASSES = fixed(
            "classes",
            Kind.list(),
            "",
            "Classes to test: globs over simple or full names, or `Class#method`. Without it, all but generated code"
                    + " and classes of bare accessors.");
    public static final Option<List<String>> EXCLUDE =
            fixed("exclude", Kind.list(), "", "Classes or methods to leave out, written as for `classes`.");
    public static final Option<Double> MAX_MINUTES = fixed(
            "maxMinutes",
            Kind.numberFromZero(),
            "10",
            "Time for the whole build, shared among its modules; 0 is no limit. The most valuable classes go first.");
    public static final Option<Double> SECONDS_PER_CLASS = fixed(
            "secondsPerClass",
            Kind.positiveNumber(),
            "60",
            "Mean time of one worker on a class. It stops early when nothing is left to cover.");
    public static final Option<Long> EXECUTIONS_PER_CLASS = derived(
            "executionsPerClass",
            Kind.integer(1, Long.MAX_VALUE),
            "none",
            "A budget in executions in place of `secondsPerClass`, for identical reruns.");
    public static final Option<Long> SEED =
            fixed("seed", Kind.integer(Long.MIN_VALUE, Long.MAX_VALUE), "1", "Seeds every random choice.");
    public static final Option<Long> WORKERS =
            derived("workers", Kind.integer(1, 256), "from cores and memory", "JVMs that search at once.");
    public static final Option<Integer> WORKER_HEAP =
            derived("workerHeap", Kind.megabytes(), "from memory", "Heap of each worker, such as `512m` or `2g`.");
    public static final Option<Boolean> SKIP = fixed("skip", Kind.flag(), "false", "Do nothing.");
    public static final Option<Boolean> DRY_RUN = fixed(
            "dryRun", Kind.flag(), "false", "Generate, verify and report, but leave the tests in the staging folder.");
    public static final Option<Boolean> IGNORE_EXISTING_TESTS = fixed(
            "ignoreExistingTests",
            Kind.flag(),
            "false",
            "Neither run nor count the existing tests. Their source is still read for ways to build objects.");
    public static final Option<Path> BASELINE_EXEC = derived(
            "baselineExec",
            Kind.path(),
            "none",
            "A JaCoCo execution file that says what the existing tests cover, in place of a run by the build."
                    + " They still meet the mutants.");
    public static final Option<String> TEST_SUFFIX = fixed(
            "testSuffix",
            Kind.text("\\p{javaJavaIdentifierPart}+", "the end of a Java class name"),
            "MocklessTest",
            "Follows the class's name in the name of its test class. The build's test runner must include it.");
    public static final Option<Path> OUTPUT_DIR =
            derived("outputDir", Kind.path(), "the test source root", "Where the tests are written.");
    public static final Option<String> TAG = derived(
            "tag",
            Kind.text("[^\\s,()&|!\\p{Cntrl}]+", "a JUnit tag, without spaces or any of ,()&|!"),
            "none",
            "A JUnit tag for every generated class.");
    public static final Option<Boolean> FAKES = fixed(
            "fakes", Kind.flag(), "true", "Allow a small in-memory fake for an interface that nothing implements.");
    public static final Option<List<String>> NEVER_CALL =
            fixed("neverCall", Kind.list(), "", "Methods that no generated code may reach, as `Class#method` globs.");
    public static final Option<Path> STATE_DIR = derived(
            "stateDir",
            Kind.path(),
            "`.mocklesstester` at the root of the build",
            "Holds what should outlive `clean`. It ignores itself in git, and CI may cache it.");
    public static final Option<Path> NATIVE_LIBRARY = derived(
            "nativeLibrary", Kind.path(), "the one in the plugin", "The engine's native library, loaded from there.");
    public static final Option<List<String>> WITHOUT = fixed(
            "experimental.without",
            Kind.anyOf("usages", "protocols"),
            "",
            "Parts of the analysis to turn off, for ablations. It may change in any release.");

    private final String name;
    private final Kind<T> kind;
    private final String defaultText;
    private final String defaultDescription;
    private final String meaning;

    private Option(String name, Kind<T> kind, String defaultText, String defaultDescription, String meaning) {
        this.name = name;
        this.kind = kind;
        this.defaultText = defaultText;
        this.defaultDescription = defaultDescription;
        this.meaning = meaning;
    }

    private static <T> Option<T> fixed(String name, Kind<T> kind, String defaultText, String meaning) {
        String described = defaultText.isEmpty() ? "none" : "`" + defaultText + "`";
        return listed(new Option<>(name, kind, defaultText, described, meaning));
    }

    /** An option whose default is absent, or depends on the project or the machine. */
    private static <T> Option<T> derived(String name, Kind<T> kind, String defaultDescription, String meaning) {
        return listed(new Option<>(name, kind, null, defaultDescription, meaning));
    }

    private static <T> Option<T> listed(Option<T> option) {
        ALL.add(option);
        return option;
    }

    public static List<Option<?>> all() {
        return Collections.unmodifiableList(ALL);
    }

    public static Optional<Option<?>> named(String name) {
        return ALL.stream().filter(option -> option.name.equals(name)).findFirst();
    }

    public String name() {
        return name;
    }

    Kind<T> kind() {
        return kind;
    }

    Optional<String> defaultText() {
        return Optional.ofNullable(defaultText);
    }

    String defaultDescription() {
        return defaultDescription;
    }

    String meaning() {
        return meaning;
    }
}
