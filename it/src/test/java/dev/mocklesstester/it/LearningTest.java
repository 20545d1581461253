package dev.mocklesstester.it;

import static dev.mocklesstester.it.Text.assertHas;
import static dev.mocklesstester.it.Text.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A class whose collaborator can be built only as an existing test's set-up builds it. */
class LearningTest {
    private Project project;

    @BeforeEach
    void copy(@TempDir Path temp) throws IOException {
        project = Project.copy("fixture", temp);
    }

    @Test
    void theTestHoldsItsOwnCopyOfTheSetUp() throws IOException {
        project.generate("classes=Roster", "executionsPerClass=3000");

        Report.Entry roster = project.report().of("vault.Roster");
        assertTrue(
                roster.number("after.branch.covered") >= 0.9 * roster.number("after.branch.total"), roster::toString);
        assertHas(roster.source(), "K7QX", "Licence.open(");
        assertLacks(roster.source(), "LicenceTest");
    }

    @Test
    void withoutUsagesTheSearchCannotBuildIt() throws IOException {
        project.generate("classes=Roster", "executionsPerClass=3000", "experimental.without=usages,protocols");

        assertEquals(0, project.report().of("vault.Roster").number("after.branch.covered"));
    }

    @Test
    void inspectShowsTheSetUpItsPlaceAndTheCallOrder() throws IOException {
        Map<String, String> sources = project.contents("src");

        String output = project.start("inspect", "classes=Roster").succeed().output();

        assertHas(output, "Licence.open(", "LicenceTest.java:", "setOwner", "admit");
        assertEquals(sources, project.contents("src"));
    }
}
