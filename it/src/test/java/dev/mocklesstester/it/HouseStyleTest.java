package dev.mocklesstester.it;

import static dev.mocklesstester.it.Text.assertHas;
import static dev.mocklesstester.it.Text.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One class, whose hand-written tests are in either of two styles. */
@Tag("slow")
class HouseStyleTest {
    private static final String[] JUNIT_4 = {"-Djunit.group=junit", "-Djunit.artifact=junit", "-Djunit.version=4.13.2"};
    private static final String HAND_WRITTEN = "library/MemberTest.java";

    @TempDir
    private Path temp;

    @Test
    void aProjectWithAssertJAndDisplayNamesGetsMoreOfThose() throws IOException {
        Project project = withTests("fluent");

        Tool.GRADLE.generate(project, options("fluent"));

        String source = Tool.GRADLE.report(project).of("library.Member").assertCovered();
        assertTrue(source.startsWith("// Copyright the Town Library."), source);
        assertHas(source, "\n  @Test\n  @DisplayName(\"", "  void should", "assertThatThrownBy(", "@ParameterizedTest");
        assertLacks(source, "assertEquals", "assertTrue", "hamcrest", "public ");
    }

    @Test
    void aProjectWithJunit4AndHamcrestGetsMoreOfThose() throws IOException {
        Project project = withTests("matchers");

        project.generate(options("matchers"));

        String source = project.report().of("library.Member").assertCovered();
        assertHas(source, "\n\t@Test\n\tpublic void test", ", is(", "org.junit.Test;\n\nimport static ");
        assertLacks(source, "assertEquals", "assertTrue", "assertj", "DisplayName", "\n    ");
        assertHas(project.report().json.get("testProfile").toString(), "\"existing\"", "\"generated\"");
    }

    @ParameterizedTest
    @CsvSource({"MAVEN, fluent, grace.borrow(", "GRADLE, matchers, assertThat(Member.fineCents("})
    void appendingOnlyAddsLinesAndASecondRunAddsNothing(Tool tool, String style, String part) throws IOException {
        Project project = withTests(style);
        String before = project.contents("src/test/java").get(HAND_WRITTEN);

        tool.generate(project, options(style, "append=true"));

        Map<String, String> after = project.contents("src/test/java");
        assertEquals(Set.of(HAND_WRITTEN, HAND_WRITTEN.replace(".java", ".mockless")), after.keySet());
        assertHas(tool.report(project).of("library.Member").assertCovered(), part);
        Iterator<String> lines = after.get(HAND_WRITTEN).lines().iterator();
        before.lines().forEach(line -> assertTrue(skipsTo(lines, line), line));

        tool.generate(project, options(style, "append=true"));
        assertEquals(after, project.contents("src/test/java"));
        assertEquals(
                0,
                tool.report(project).json.getAsJsonArray("failingExistingTests").size());
    }

    private Project withTests(String style) throws IOException {
        Project project = Project.copy("styled", temp);
        project.write("src/test/java/" + HAND_WRITTEN, project.contents(style).get(HAND_WRITTEN));
        return project;
    }

    private static String[] options(String style, String... more) {
        Stream<String> framework = style.equals("matchers") ? Stream.of(JUNIT_4) : Stream.empty();
        return Stream.of(Stream.of("executionsPerClass=2000"), framework, Stream.of(more))
                .flatMap(options -> options)
                .toArray(String[]::new);
    }

    private static boolean skipsTo(Iterator<String> lines, String wanted) {
        while (lines.hasNext()) {
            if (lines.next().equals(wanted)) {
                return true;
            }
        }
        return false;
    }
}
