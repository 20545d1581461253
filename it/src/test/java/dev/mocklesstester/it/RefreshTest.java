package dev.mocklesstester.it;

import static dev.mocklesstester.it.Text.assertHas;
import static dev.mocklesstester.it.Text.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("slow")
class RefreshTest {
    private static final String TILL = "src/main/java/shop/Till.java";
    private static final String TESTS = "src/test/java/shop/TillMocklessTest.java";
    private static final String GONE = "src/main/java/shop/Gone.java";

    @ParameterizedTest
    @EnumSource(Tool.class)
    void mendsABrokenBuildFromTheSourceTreeAloneAndChangesValuesOnlyWhenAsked(Tool tool, @TempDir Path temp) throws IOException {
        Project before = Project.copy("tested", temp);
        before.write(GONE, "package shop; public class Gone { public int twice(int n) { return 2 * n + 1; } }");
        before.write(TILL, "package shop; public class Till { public int total(int n) { return n + 70; }"
                + " public String label() { return \"old\".trim(); } public long mine(long n) { return n - 9; } }");
        tool.generate(before, "classes=Till,Gone", "executionsPerClass=200");
        Project project = before.checkOutAgain();
        Files.delete(project.path(GONE));
        project.replace(TILL, "total(", "totalCents(");
        project.replace(TILL, "\"old\"", "\"new\"");
        project.replace(TESTS, ".mine(", ".mine(0L + ");
        Map<String, String> broken = project.contents("src");

        tool.run(project, "refresh", "dryRun=true").succeed();

        assertEquals(broken, project.contents("src"));
        assertHas(Files.readString(tool.workDir(project, ".").resolve("refresh/tests.patch")), ".totalCents(", "+++ /dev/null");

        String output = tool.run(project, "refresh").succeed().output();

        assertHas(output, "Calls totalCents in place of total.", "was: \"old\"", "now: \"new\"", "mockless.accept=true");
        assertHas(Files.readString(project.path(TESTS)), ".totalCents(", "\"old\"", ".mine(0L + ");
        assertFalse(Files.exists(project.path("src/test/java/shop/GoneMocklessTest.java")));

        tool.run(project, "refresh", "accept=true").succeed();

        assertHas(Files.readString(project.path(TESTS)), "\"new\"", ".mine(0L + ");
        assertLacks(Files.readString(project.path(TESTS)), "\"old\"");
        tool.assertGreen(project);
        assertHas(tool.run(project, "refresh").succeed().output(), "All are up to date.");
    }
}
