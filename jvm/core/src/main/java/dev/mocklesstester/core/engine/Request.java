package dev.mocklesstester.core.engine;

import com.sun.management.OperatingSystemMXBean;
import dev.mocklesstester.core.io.ClassFiles;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.Spending;
import dev.mocklesstester.core.job.TimeShare;
import dev.mocklesstester.core.options.Option;
import dev.mocklesstester.core.options.Options;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jacoco.core.data.ExecutionData;

/** What the engine is asked to do: {@code Request} in {@code native/engine/src/request.rs}. */
public final class Request {
    private static final long USUAL_HEAP_MB = 1024;
    private static final long SMALL_HEAP_MB = 256;
    private static final long JVM_OVERHEAD_MB = 256;
    private static final long MOST_WORKERS_UNASKED = 16;
    /** With this much time for each, a change of three classes is compared within a minute on two cores. */
    private static final double SECONDS_PER_CHANGED_CLASS = 20;

    private static final String MODEL_PREFIX = "llm.";

    private final Map<String, Object> fields = new LinkedHashMap<>();

    private Request(String goal, Job job, Map<String, Object> options) {
        fields.put("goal", goal);
        fields.put("project", job.project());
        fields.put("options", options);
        fields.put("toolsDir", job.work().tools());
        fields.put("workDir", job.work().root());
        fields.put("baselineExec", null);
        fields.put("failingTests", List.of());
    }

    public static Request generate(Job job, TimeShare time, Spending spending) {
        return new Request("generate", job, options(job, time, spending));
    }

    /**
     * Adds what is known of the existing tests. A test is named {@code Class#method}.
     *
     * @param exec JaCoCo's record of what they cover, or null if there is none
     */
    public Request withBaseline(Path exec, Collection<String> failing, Collection<String> notRun) {
        fields.put("baselineExec", exec);
        fields.put("baselineProbes", exec == null ? Map.of() : countProbes(exec));
        fields.put("failingTests", failing);
        fields.put("testsNotRun", notRun);
        return this;
    }

    /** Names the test classes to run against the mutants. Without this call, the engine picks them by name. */
    public Request withExistingTests(Collection<String> topLevelClasses) {
        fields.put("existingTests", topLevelClasses);
        return this;
    }

    /** Takes the model out, so that the engine contacts none, whatever the build file sets. */
    @SuppressWarnings("unchecked") // The constructor has put it there.
    public Request withoutModel() {
        Map<String, Object> options = (Map<String, Object>) fields.get("options");
        options.put("engine", "search");
        options.put("llm", null);
        return this;
    }

    public static Request contracts(Job job, TimeShare time, Spending spending) {
        return new Request("contracts", job, options(job, time, spending));
    }

    public static Request aggregate(Job job) {
        return withoutTests("aggregate", job);
    }

    public static Request refresh(Job job) {
        return withoutTests("refresh", job);
    }

    public static Request diff(Job job, Before before, TimeShare time) {
        Map<String, Object> options = options(job, time, Spending.nothing());
        // The engine finds what has changed by comparing the two classpaths.
        options.put(Option.SINCE.name(), null);
        if (!job.options().isSet(Option.SECONDS_PER_CLASS)) {
            options.put(Option.SECONDS_PER_CLASS.name(), SECONDS_PER_CHANGED_CLASS);
        }
        Request request = new Request("diff", job, options);
        request.fields.put("before", before);
        return request;
    }

    /** @param tests globs of the tests to judge; with none, those changed {@code since} are judged, or else all */
    public static Request check(Job job, Collection<String> tests, TimeShare time) {
        Request request = new Request("check", job, options(job, time, Spending.nothing()));
        request.fields.put("tests", tests);
        return request.withoutModel();
    }

    public static Request gaps(Job job, TimeShare time) {
        return new Request("gaps", job, options(job, time, Spending.nothing())).withoutModel();
    }

    public static Request inspect(Job job) {
        return withoutTests("inspect", job);
    }

    public static Request analyzeTests(Job job) {
        return withoutTests("analyzeTests", job);
    }

    /** @param staged the files, below the staging folder, that count as part of the tests */
    public static Request compareTests(Job job, Collection<Path> staged) {
        Request request = withoutTests("compareTests", job);
        request.fields.put("stagedTests", staged);
        return request;
    }

    /** Asks for the edit in {@code verify/edit.json}. The engine answers in {@code verify/edited.json}. */
    public static Request editStaged(Job job) {
        return withoutTests("editStaged", job);
    }

    /** @param staged the files, below the staging folder, whose coverage is to be recorded anew */
    public static Request measureStaged(Job job, Collection<Path> staged) {
        Request request = withoutTests("measureStaged", job);
        request.fields.put("stagedTests", staged);
        return request;
    }

    public static Request preflight(Job job) {
        return withoutTests("preflight", job);
    }

    private static Request withoutTests(String goal, Job job) {
        return new Request(goal, job, options(job, TimeShare.UNLIMITED, Spending.nothing()));
    }

    /** Counts the JaCoCo probes that were hit in each class, keyed by internal name such as {@code a/B}. */
    private static Map<String, Ratio> countProbes(Path exec) {
        Map<String, Ratio> counts = new TreeMap<>();
        for (ExecutionData each :
                ClassFiles.coverageIn(List.of(exec)).getExecutionDataStore().getContents()) {
            boolean[] probes = each.getProbes();
            long hit = IntStream.range(0, probes.length)
                    .filter(probe -> probes[probe])
                    .count();
            counts.merge(each.getName(), new Ratio((int) hit, probes.length), Ratio::plus);
        }
        return counts;
    }

    /** Returns the request as JSON. It holds the model's API key, so it must go only to the engine. */
    byte[] toBytes() {
        return Json.GSON.toJson(fields).getBytes(StandardCharsets.UTF_8);
    }

    private static Map<String, Object> options(Job job, TimeShare time, Spending spending) {
        Options options = job.options();
        Map<String, Object> wire = new LinkedHashMap<>();
        for (Option<?> option : List.of(
                Option.CLASSES,
                Option.EXCLUDE,
                Option.SECONDS_PER_CLASS,
                Option.EXECUTIONS_PER_CLASS,
                Option.SEED,
                Option.TEST_SUFFIX,
                Option.TAG,
                Option.FAKES,
                Option.FAKE_TYPES,
                Option.INJECT_FIELDS,
                Option.BASE_CLASS,
                Option.FACTORY_CLASSES,
                Option.APPEND,
                Option.ACCEPT,
                Option.IGNORE_EXISTING_TESTS,
                Option.SINCE,
                Option.SHARD,
                Option.NEVER_CALL)) {
            wire.put(option.name(), options.find(option).orElse(null));
        }
        // Workers get half of the memory. The rest is for the build, the engine and the user's other programs.
        long forWorkers = physicalMemoryMb() / 2;
        long heap = options.find(Option.WORKER_HEAP)
                .map(Long::valueOf)
                .orElse(Math.max(SMALL_HEAP_MB, Math.min(USUAL_HEAP_MB, forWorkers / 2)));
        long cores = Math.min(MOST_WORKERS_UNASKED, Runtime.getRuntime().availableProcessors());
        long fitting = Math.max(1, Math.min(cores, forWorkers / (heap + JVM_OVERHEAD_MB)));
        wire.put("workers", options.find(Option.WORKERS).orElse(fitting));
        wire.put("workerHeapMb", heap);
        wire.put("maxSeconds", time.searchSeconds());
        wire.put("stopSeconds", time.searchStopSeconds());
        wire.put("outputDir", job.outputDir());
        wire.put("stateDir", job.stateDir());
        wire.put("shardDir", job.shardDir().orElse(null));
        wire.put("moduleId", job.moduleId());
        wire.put("buildRoot", job.buildRoot());
        wire.put("without", options.get(Option.WITHOUT));
        wire.put("engine", options.engine());
        wire.put("llm", options.find(Option.PROVIDER).isPresent() ? model(job, spending) : null);
        return wire;
    }

    private static Map<String, Object> model(Job job, Spending spending) {
        Map<String, Object> wire = new LinkedHashMap<>();
        for (Option<?> option : Option.all()) {
            if (option.name().startsWith(MODEL_PREFIX) && option != Option.SERVER_ID) {
                wire.put(
                        option.name().substring(MODEL_PREFIX.length()),
                        job.options().find(option).orElse(null));
            }
        }
        wire.put("promptDir", job.promptDir().orElse(null));
        wire.put("commandDir", job.buildRoot());
        wire.put("apiKey", job.key().orElse(null));
        wire.put("tokenBudget", Spending.tokenBudget(job.options()).orElse(null));
        wire.put("costBudget", Spending.costBudget(job.options()).orElse(null));
        wire.put("journal", Spending.newJournal(job));
        wire.put("tokensSpent", spending.tokens());
        wire.put("costSpent", spending.cost());
        return wire;
    }

    @SuppressWarnings("deprecation") // Its successor needs JDK 14.
    private static long physicalMemoryMb() {
        return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalPhysicalMemorySize() >> 20;
    }
}
