package dev.mocklesstester.it;

import static dev.mocklesstester.it.Text.assertHas;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExistingKillsTest {
    private static final String BUDGET = "executionsPerClass=2000";

    @Test
    void onlyMissingKillsAreAddedAndATestThatTripsTheGuardCountsForCoverageOnly(@TempDir Path temp) throws IOException {
        Project project = Project.copy("kills", temp);

        Build build = project.generate(BUDGET);

        Report.Entry postage = project.report().of("post.Postage");
        assertEquals(2, postage.number("before.branch.covered"));
        assertEquals("3 of 4, exactly", score(postage, "mutationBefore"));
        assertEquals("4 of 4, exactly", score(postage, "mutation"));
        assertEquals(1, postage.tests());
        assertHas(postage.source(), ".cents(500)");

        Report.Entry ports = project.report().of("post.Ports");
        assertEquals(2, ports.number("before.branch.covered"));
        assertEquals("0 of 2, at least", score(ports, "mutationBefore"));
        assertEquals("2 of 2, exactly", score(ports, "mutation"));
        assertHas(ports.notes(), "PortsTest#aBoundSocketHasAFixedPort trips the guard (network");
        assertHas(build.output(), "75% -> 100%", "Mutation score: >=50% -> 100% (6 of 6 killed)");
        Map<String, String> sources = project.contents("src");

        project.generate(BUDGET, "seed=2");

        assertEquals(sources, project.contents("src"));
        assertEquals("4 of 4, exactly", score(project.report().of("post.Postage"), "mutationBefore"));
        assertEquals(0, project.report().of("post.Postage").number("stats.executions"));
    }

    private static String score(Report.Entry entry, String field) {
        return entry.number(field + ".killed") + " of " + entry.number(field + ".total")
                + (entry.text(field + ".isLowerBound").equals("true") ? ", at least" : ", exactly");
    }
}
