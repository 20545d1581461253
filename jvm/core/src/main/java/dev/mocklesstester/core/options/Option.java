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
    public static final Option<List<String>> TESTS = fixed(
            "tests",
            Kind.list(),
            "",
            "Tests for `check` to judge: globs over simple or full names of test classes, or `Class#method`. Without it,"
                    + " those that changed `since`, or else all.");
    public static final Option<Double> MAX_MINUTES = fixed(
            "maxMinutes",
            Kind.numberFromZero(),
            "10",
            "Time for the whole build apart from its existing tests, shared among its modules; 0 is no limit."
                    + " The most valuable classes go first.");
    public static final Option<Double> SECONDS_PER_CLASS = fixed(
            "secondsPerClass",
            Kind.positiveNumber(),
            "60",
            "Mean time of one worker on a class. It stops early when nothing is left to cover. For `diff` the default is 20.");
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
    public static final Option<Boolean> APPEND = fixed(
            "append",
            Kind.flag(),
            "false",
            "Add to the hand-written `FooTest`, where there is one. No line of it changes.");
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
    public static final Option<String> TEST_SUITE = derived(
            "testSuite",
            Kind.text("\\P{Cntrl}+", "a name"),
            "the build's usual tests",
            "The Gradle test suite or source set, or the id of the Surefire execution, that the tests are for.");
    public static final Option<String> TAG = derived(
            "tag",
            Kind.text("[^\\s,()&|!\\p{Cntrl}]+", "a JUnit tag, without spaces or any of ,()&|!"),
            "none",
            "A JUnit tag, or TestNG group, for every generated class.");
    public static final Option<Boolean> FAKES =
            fixed("fakes", Kind.flag(), "true", "Allow a small in-memory fake for a collaborator that cannot run.");
    public static final Option<List<String>> FAKE_TYPES = fixed(
            "fakeTypes",
            Kind.list(),
            "",
            "Interfaces and classes, by simple or full name, that always get a fake as collaborators.");
    public static final Option<Boolean> INJECT_FIELDS = fixed(
            "injectFields", Kind.flag(), "true", "Set private injected fields by reflection, as a container does.");
    public static final Option<String> BASE_CLASS = derived(
            "baseClass",
            Kind.text("[\\p{javaJavaIdentifierPart}.]+", "the name of a class").orBlank(),
            "none",
            "A class of yours that new test classes extend. They get its set-up, fields and helpers.");
    public static final Option<List<String>> FACTORY_CLASSES = fixed(
            "factoryClasses", Kind.list(), "", "Classes of yours whose methods are preferred for making objects.");
    public static final Option<List<String>> NEVER_CALL =
            fixed("neverCall", Kind.list(), "", "Methods that no generated code may reach, as `Class#method` globs.");
    public static final Option<Path> STATE_DIR = derived(
            "stateDir",
            Kind.path(),
            "`.mocklesstester` at the root of the build",
            "Holds what should outlive `clean`. It ignores itself in git, and CI may cache it.");
    public static final Option<String> SINCE = derived(
            "since",
            Kind.text("[^\\s\\p{Cntrl}-]\\P{Cntrl}*", "a git revision").orBlank(),
            "none",
            "Only the classes that changed since this revision, and their changed lines first. For `check`, the"
                    + " tests that changed. For `diff`, the old side.");
    public static final Option<String> AGAINST = derived(
            "against",
            Kind.text("\\P{Cntrl}+", "a jar, a classes folder or group:artifact:version")
                    .orBlank(),
            "none",
            "For `diff`, the old side in place of `since`: another version of the module, or of a dependency.");
    public static final Option<String> SHARD = derived(
            "shard",
            Kind.text("[1-9]\\d{0,3}/[1-9]\\d{0,3}", "`i/n`, counted from 1").orBlank(),
            "none",
            "Work on one of `n` parts of the classes, and leave the source tree alone. `aggregate` joins the parts.");
    public static final Option<Path> SHARD_DIR = derived(
            "shardDir",
            Kind.path(),
            "`shards` in the state folder",
            "Where a shard leaves its results, and where `aggregate` finds them.");
    public static final Option<Boolean> ACCEPT = fixed(
            "accept",
            Kind.flag(),
            "false",
            "Let `refresh` expect changed behaviour, and remove what it cannot repair. Let `diff` add its tests.");
    public static final Option<Boolean> FAIL_ON_FINDINGS =
            fixed("failOnFindings", Kind.flag(), "false", "Fail the build on a finding that is not suppressed.");
    public static final Option<Boolean> FAIL_ON_DIFFERENCES =
            fixed("failOnDifferences", Kind.flag(), "false", "Fail the build if `diff` finds a difference.");
    public static final Option<Boolean> FAIL_ON_PROBLEMS =
            fixed("failOnProblems", Kind.flag(), "false", "Fail the build if `check` finds a problem.");
    public static final Option<Double> MIN_LINE =
            derived("minLine", Kind.number(0, 100), "none", "Fail below this percentage of lines covered.");
    public static final Option<Double> MIN_BRANCH =
            derived("minBranch", Kind.number(0, 100), "none", "Fail below this percentage of branches covered.");
    public static final Option<Double> MIN_MUTATION =
            derived("minMutation", Kind.number(0, 100), "none", "Fail below this percentage of mutants killed.");
    public static final Option<Path> NATIVE_LIBRARY = derived(
            "nativeLibrary", Kind.path(), "the one in the plugin", "The engine's native library, loaded from there.");
    public static final Option<String> ENGINE = derived(
            "engine",
            Kind.oneOf("search", "llm", "hybrid"),
            "`hybrid` with `llm.provider`, else `search`",
            "`search` needs no model, `llm` uses only the model, and `hybrid` gives it what the search left.");

    public static final Option<String> PROVIDER = derived(
            "llm.provider",
            Kind.oneOf("openai", "anthropic", "ollama", "command").orBlank(),
            "none",
            "How the model is reached. `openai` is any compatible server.");
    public static final Option<String> URL =
            derived("llm.url", Kind.url().orBlank(), "none", "The server's base address. No other is ever contacted.");
    public static final Option<String> MODEL = derived(
            "llm.model", Kind.text("\\P{Cntrl}+", "a name").orBlank(), "none", "The model, as the server names it.");
    public static final Option<String> COMMAND = derived(
            "llm.command",
            Kind.text("(?s).+", "a shell command").orBlank(),
            "none",
            "Reads a prompt from stdin and writes the reply to stdout. It runs at the root of the build.");
    public static final Option<String> API_KEY_ENV = derived(
            "llm.apiKeyEnv",
            Kind.text("[A-Za-z_]\\w*", "the name of a variable").unquoted().orBlank(),
            "none",
            "The environment variable that holds the key.");
    public static final Option<String> SERVER_ID = derived(
            "llm.serverId",
            Kind.text("\\P{Cntrl}+", "an id").orBlank(),
            "none",
            "The server in Maven's `settings.xml` whose password is the key.");
    public static final Option<String> API_KEY_HEADER = derived(
            "llm.apiKeyHeader",
            Kind.text("[\\w-]+", "the name of a header").unquoted(),
            "the provider's",
            "The header that carries the key, for a gateway that wants another.");
    public static final Option<List<String>> HEADERS =
            fixed("llm.headers", Kind.headers(), "", "Further headers for each call. They are stored like any option.");
    public static final Option<Double> TIMEOUT_SECONDS = fixed(
            "llm.timeoutSeconds",
            Kind.positiveNumber(),
            "600",
            "Time for one reply, from a server or from `llm.command`.");
    public static final Option<Long> RETRIES = fixed(
            "llm.retries", Kind.integer(0, 100), "4", "Further attempts when a server is busy or cannot be reached.");
    public static final Option<Long> CONCURRENCY =
            fixed("llm.concurrency", Kind.integer(1, 256), "4", "Calls to the model at once.");
    public static final Option<Boolean> CACHE = fixed(
            "llm.cache", Kind.flag(), "true", "Keep replies in the state folder, and reuse them for the same prompts.");
    public static final Option<Long> TOKEN_BUDGET = derived(
            "llm.tokenBudget",
            Kind.integer(0, Long.MAX_VALUE),
            "1000000, or no limit with `llm.costBudget`",
            "Input and output tokens for the whole build, with all its shards. With 0, only the cache answers.");
    public static final Option<Double> COST_BUDGET = derived(
            "llm.costBudget",
            Kind.numberFromZero(),
            "no limit",
            "Money for the whole build, with all its shards, in the currency of the two prices.");
    public static final Option<Double> INPUT_PRICE =
            derived("llm.inputPrice", Kind.numberFromZero(), "none", "The price of a million input tokens.");
    public static final Option<Double> OUTPUT_PRICE =
            derived("llm.outputPrice", Kind.numberFromZero(), "none", "The price of a million output tokens.");
    public static final Option<Double> TEMPERATURE =
            fixed("llm.temperature", Kind.number(0, 2), "0.2", "The sampling temperature.");
    public static final Option<Long> CONTEXT_TOKENS = fixed(
            "llm.contextTokens",
            Kind.integer(1024, 100_000_000),
            "16384",
            "The model's window, for prompt and reply together.");
    public static final Option<Long> OUTPUT_TOKENS =
            fixed("llm.outputTokens", Kind.integer(1, 100_000_000), "4096", "The longest reply, reasoning included.");
    public static final Option<Path> PROMPT_DIR = derived(
            "llm.promptDir",
            Kind.path(),
            "none",
            "A folder of templates that replace the built-in ones of the same name.");
    public static final Option<Double> TARGET_COVERAGE = fixed(
            "llm.targetCoverage",
            Kind.number(0, 100),
            "100",
            "The percentage of a class's lines at which the loop stops.");
    public static final Option<Long> TOKENS_PER_CLASS = fixed(
            "llm.tokensPerClass",
            Kind.integer(1, 1_000_000_000),
            "150000",
            "Input and output tokens at which the loop for one class stops.");
    public static final Option<Long> ITERATIONS = fixed(
            "llm.iterations", Kind.integer(1, 1000), "30", "The most rounds of planning and writing for a class.");
    public static final Option<Long> REPAIRS =
            fixed("llm.repairs", Kind.integer(0, 100), "5", "The most attempts by the model to repair one test.");
    public static final Option<Long> PATIENCE = fixed(
            "llm.patience", Kind.integer(1, 1000), "4", "Rounds in a row without a gain after which the loop stops.");
    public static final Option<Long> PATHS =
            fixed("llm.paths", Kind.integer(1, 100), "4", "Uncovered paths shown to the planner in a round.");
    public static final Option<Long> MIN_PLANS =
            fixed("llm.minPlans", Kind.integer(1, 100), "2", "The fewest plans asked for in a round.");
    public static final Option<Long> MAX_PLANS = fixed(
            "llm.maxPlans", Kind.integer(1, 100), "6", "The most plans taken in a round; each is written in one call.");
    public static final Option<Long> USAGES =
            fixed("llm.usages", Kind.integer(0, 100), "3", "The most usage slices in a prompt.");
    public static final Option<Double> TEST_SECONDS =
            fixed("llm.testSeconds", Kind.positiveNumber(), "10", "Time for one run of a test that the model wrote.");
    public static final Option<Long> SLICE_COMPLEXITY = fixed(
            "llm.sliceComplexity",
            Kind.integer(1, 1000),
            "10",
            "A method of higher cyclomatic complexity that stays uncovered is worked on slice by slice.");
    public static final Option<Boolean> POLISH_NAMES = fixed(
            "llm.polishNames",
            Kind.flag(),
            "false",
            "Ask the model for better names for the tests that the search found.");
    public static final Option<Boolean> POLISH_VALUES = fixed(
            "llm.polishValues",
            Kind.flag(),
            "false",
            "Ask the model for more natural input values for the tests that the search found.");

    public static final Option<List<String>> WITHOUT = fixed(
            "experimental.without",
            Kind.anyOf("usages", "symbols", "protocols", "memory", "slices", "polish", "contracts"),
            "",
            "Parts of the analysis, the model's loop and the layout to turn off, for ablations. It may change in any release.");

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
        ALL.add(this);
    }

    private static <T> Option<T> fixed(String name, Kind<T> kind, String defaultText, String meaning) {
        String described = defaultText.isEmpty() ? "none" : "`" + defaultText + "`";
        return new Option<>(name, kind, defaultText, described, meaning);
    }

    /** Declares an option whose default is absent, or depends on the project or the machine. */
    private static <T> Option<T> derived(String name, Kind<T> kind, String defaultDescription, String meaning) {
        return new Option<>(name, kind, null, defaultDescription, meaning);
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
