package dev.mocklesstester.core.job;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.options.Options;
import dev.mocklesstester.core.run.SampleBuild;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BudgetTest {
    private static final double TEN_MINUTES = 600;
    private static final long[] NO_TESTS = {0, 0};
    private static final String USAGE = "{inputTokens: 10, outputTokens: 5, cost: 0.5}";

    private Object shared = Budget.untouched();

    @TempDir
    Path root;

    @Test
    void modulesShareWhatIsLeftOfTheTime() {
        assertEquals(216, budget(2).share(TEN_MINUTES, NO_TESTS, minute(2)).searchSeconds());
        assertEquals(216, budget(1).share(TEN_MINUTES, NO_TESTS, minute(6)).searchSeconds());
        assertNull(budget(1).share(0, NO_TESTS, minute(11)).searchSeconds());
    }

    @Test
    void theExistingTestsTakeNothingFromTheSearchAndThoseThatOverlapCountOnce() {
        long[] first = {minute(0), minute(20)};
        long[] second = {minute(0), minute(20)};

        assertEquals(270, budget(2).share(TEN_MINUTES, first, minute(20)).searchSeconds());
        assertEquals(270, budget(1).share(TEN_MINUTES, second, minute(25)).searchSeconds());
    }

    @Test
    void aLongCompilationLeavesHalfOfTheTime() {
        assertEquals(130, budget(2).share(TEN_MINUTES, NO_TESTS, minute(30)).searchSeconds());
        assertEquals(216, budget(1).share(TEN_MINUTES, NO_TESTS, minute(31)).searchSeconds());
    }

    @Test
    void verifyingEndsWithinAFifthAndAModuleThatComesTooLateSearchesNothing() {
        TimeShare first = budget(2).share(TEN_MINUTES, NO_TESTS, minute(0));

        assertEquals(Optional.of(Instant.ofEpochSecond(690)), first.deadline(Instant.EPOCH));
        assertEquals(660, first.searchStopSeconds(), 1e-6);
        assertEquals(0, budget(1).share(TEN_MINUTES, NO_TESTS, minute(10)).searchStopSeconds());
    }

    @Test
    void theModelAlwaysHasABudgetAndShardsDivideIt() {
        Options cost = Options.parse(
                Map.of("llm.costBudget", "2", "llm.inputPrice", "1", "llm.outputPrice", "1", "shard", "3/4"));

        assertEquals(Optional.of(1_000_000L), Spending.tokenBudget(Options.parse(Map.of())));
        assertEquals(
                Optional.of(25L),
                Spending.tokenBudget(Options.parse(Map.of("llm.tokenBudget", "100", "shard", "1/4"))));
        assertEquals(Optional.empty(), Spending.tokenBudget(cost));
        assertEquals(Optional.of(0.5), Spending.costBudget(cost));
    }

    @Test
    void aModuleWaitsForTheOneThatIsSearchingAndLearnsWhatThatSpent() throws InterruptedException {
        SampleBuild build = withModel();
        List<Object> seen = new ArrayList<>();
        Thread sibling = new Thread(() -> budget(1).inTurn(build.job(), NO_TESTS, (time, spending) -> {
            seen.addAll(List.of(spending.tokens(), spending.cost()));
        }));

        budget(2).inTurn(build.job(), NO_TESTS, (time, spending) -> {
            sibling.start();
            while (sibling.isAlive() && sibling.getState() != Thread.State.BLOCKED) {
                Thread.yield();
            }
            build.write("target/mocklesstester/llm/usage.json", USAGE);
        });
        sibling.join();

        assertEquals(List.of(15L, 0.5), seen);
    }

    @Test
    void aRestartIsChargedWhatTheKilledRunSpentUntilABuildEnds() {
        SampleBuild build = withModel();
        build.options.put("shard", "1/2");
        writeJournal(build);
        writeJournal(build);
        Path lastNights = writeJournal(build);
        assertTrue(lastNights.toFile().setLastModified(1_000_000));

        assertEquals(30, tokensAtTheStartOf(build));
        build.options.put("shard", "2/2");
        assertEquals(0, tokensAtTheStartOf(build));

        build.options.put("shard", "1/2");
        Spending.settle(build.job());
        assertEquals(0, tokensAtTheStartOf(build));
        assertEquals(List.of(), Disk.filesBelow(root.resolve(".mocklesstester/spending")));
    }

    private static Path writeJournal(SampleBuild build) {
        Path journal = Spending.newJournal(build.job());
        Spending.JOURNALS.save(journal, Json.GSON.fromJson(USAGE, ModelUsage.class));
        return journal;
    }

    private long tokensAtTheStartOf(SampleBuild build) {
        shared = Budget.untouched();
        long[] tokens = {-1};
        budget(1).inTurn(build.job(), NO_TESTS, (time, spending) -> tokens[0] = spending.tokens());
        return tokens[0];
    }

    private SampleBuild withModel() {
        SampleBuild build = new SampleBuild(root);
        build.options.putAll(Map.of("llm.provider", "command", "llm.command", "never-run"));
        return build;
    }

    private Budget budget(int modulesLeft) {
        return new Budget(Instant.EPOCH, () -> modulesLeft, shared);
    }

    private static long minute(int number) {
        return number * 60_000L;
    }
}
