package dev.mocklesstester.it;

import static dev.mocklesstester.it.Text.assertHas;
import static dev.mocklesstester.it.Text.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("slow")
class ShardsTest {
    private static final String BUDGET = "executionsPerClass=300";
    private static final List<String> MODULES = List.of("model", "billing", "web");

    @ParameterizedTest
    @EnumSource
    void joinedTheyGiveTheTestsOfOneRunAndAMissingOneIsNamed(Tool tool, @TempDir Path temp) throws IOException {
        String shards = "shardDir=" + temp.resolve("the shards");
        Project whole = Project.copy("reactor", temp);
        Project first = Project.copy("reactor", temp);
        Project joined = Project.copy("reactor", temp);
        Map<String, String> untouched = first.contents("billing/src");
        tool.generate(whole, BUDGET);

        tool.generate(first, BUDGET, shards, "shard=1/2");
        assertEquals(untouched, first.contents("billing/src"));
        assertHas(tool.aggregate(joined, shards).fail().output(), "Shard 2/2 of ", "mockless.shard=2/2");
        assertEquals(untouched, joined.contents("billing/src"));

        tool.generate(Project.copy("reactor", temp), BUDGET, shards, "shard=2/2");
        tool.aggregate(joined, shards).succeed();

        assertNotEquals(untouched, joined.contents("billing/src"));
        for (String module : MODULES) {
            assertEquals(whole.contents(module + "/src"), joined.contents(module + "/src"));
            Report expected = tool.report(whole, module);
            Report actual = tool.report(joined, module);
            assertEquals(expected.json.get("after"), actual.json.get("after"));
            assertEquals(expected.classes.keySet(), actual.classes.keySet());
        }
        assertLacks(tool.generate(joined, BUDGET).output(), "Searching", "Running the existing tests");
        tool.assertGreen(joined);
    }
}
