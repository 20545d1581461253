package dev.mocklesstester.core.job;

import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.io.Store;
import dev.mocklesstester.core.options.Option;
import dev.mocklesstester.core.options.Options;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * The model's budgets, and the tokens and money that one build has taken from them. Each search also keeps a journal in
 * the state folder until the build ends, so that a build which is killed and started again gets no new budget.
 */
public final class Spending {
    private static final long DEFAULT_TOKEN_BUDGET = 1_000_000;

    /** The format of the journals, in which the engine records what a search has spent so far. */
    static final Store<ModelUsage> JOURNALS = Store.ofRecord("spending", 1, ModelUsage.class);

    /** A run that starts this long after another is the next night's run and not a restart, so it gets a new budget. */
    private static final Duration JOURNAL_LIFE = Duration.ofHours(12);

    private static final String TOKENS = "tokens";
    private static final String COST = "cost";

    private final Map<String, Object> shared;

    private Spending(Map<String, Object> shared) {
        this.shared = shared;
    }

    public static Spending nothing() {
        return new Spending(new HashMap<>());
    }

    /** @param shared the totals of all modules of the build; the caller must hold its monitor */
    static Spending of(Job job, Map<String, Object> shared) {
        Spending spending = new Spending(shared);
        if (job.options().usesModel() && !shared.containsKey(TOKENS)) {
            spending.takeOver(job);
        }
        return spending;
    }

    /** Deletes the journals once the build has ended, so that the next build is not taken for a restart. */
    public static void settle(Job job) {
        Disk.delete(journals(job));
    }

    /** Gives this shard's part of the token budget. The default applies if the user has set no budget of either kind. */
    public static Optional<Long> tokenBudget(Options options) {
        Optional<Long> budget = options.find(Option.TOKEN_BUDGET);
        if (budget.isEmpty() && options.find(Option.COST_BUDGET).isEmpty()) {
            budget = Optional.of(DEFAULT_TOKEN_BUDGET);
        }
        return budget.map(tokens -> tokens / shards(options));
    }

    /** Gives this shard's part of the cost budget. */
    public static Optional<Double> costBudget(Options options) {
        return options.find(Option.COST_BUDGET).map(cost -> cost / shards(options));
    }

    /** A new file for the engine to keep a search's spending in. */
    public static Path newJournal(Job job) {
        return journals(job).resolve(UUID.randomUUID() + ".spending");
    }

    public long tokens() {
        return (Long) shared.getOrDefault(TOKENS, 0L);
    }

    public double cost() {
        return (Double) shared.getOrDefault(COST, 0.0);
    }

    void addThatOf(WorkFolder work) {
        if (Files.exists(work.modelUsage())) {
            add(Json.read(work.modelUsage(), ModelUsage.class));
        }
    }

    private void add(ModelUsage usage) {
        shared.put(TOKENS, tokens() + usage.inputTokens + usage.outputTokens);
        shared.put(COST, cost() + (usage.cost == null ? 0 : usage.cost));
    }

    private void takeOver(Job job) {
        shared.put(TOKENS, 0L);
        Path folder = journals(job);
        for (Path name : Disk.filesBelow(folder)) {
            Path file = folder.resolve(name);
            long age = System.currentTimeMillis() - file.toFile().lastModified();
            if (name.toString().endsWith(".spending") && age < JOURNAL_LIFE.toMillis()) {
                JOURNALS.load(file, job.console()::warn).ifPresent(this::add);
            }
        }
        if (tokens() > 0) {
            job.console()
                    .info("A run that did not finish used up to " + tokens() + " tokens, which count against the"
                            + " model's budget. To start afresh, delete " + job.display(folder));
        }
    }

    /** Each shard has its own folder of journals, because shards may share a state folder but not a budget. */
    private static Path journals(Job job) {
        String shard = job.options().find(Option.SHARD).orElse("1/1");
        return job.stateDir().resolve("spending").resolve(shard.replace("/", "-of-"));
    }

    private static int shards(Options options) {
        String shard = options.find(Option.SHARD).orElse("1/1");
        return Integer.parseInt(shard.substring(shard.indexOf('/') + 1));
    }
}
