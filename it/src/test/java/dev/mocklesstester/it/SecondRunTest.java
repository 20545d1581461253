package dev.mocklesstester.it;

import static dev.mocklesstester.it.Text.assertHas;
import static dev.mocklesstester.it.Text.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecondRunTest {
    private static final String FILE = "src/test/java/shop/GreeterMocklessTest.java";
    private static final String BUDGET = "executionsPerClass=300";

    @Test
    void keepsTheUsersEditsAddsWhatIsNewAndThenChangesNothing(@TempDir Path temp) throws IOException {
        Project project = Project.copy("shop", temp);
        project.generate("classes=Greeter#greet", BUDGET);
        String first = project.report().of("shop.Greeter").source();
        int firstTests = project.report().tests();
        assertLacks(first, ".part(");
        String theirs = "    // Added by hand.\n    @Test\n    void greetsAda() {\n"
                + "        assertEquals(\"Hello, Ada\", new Greeter().greet(\"Ada\"));\n    }\n";
        String edited = first.substring(0, first.lastIndexOf('}')).replaceFirst("\\(\\) \\{\n", "() { // checked\n");
        project.write(FILE, edited + "\n" + theirs + "}\n");

        project.generate("classes=Greeter", BUDGET);

        String second = Files.readString(project.path(FILE));
        assertHas(second, theirs, "() { // checked\n", ".part(");
        assertLacks(project.report().of("shop.Greeter").json.get("newTests").toString(), "greet");
        assertNotEquals(0, project.report().tests());
        assertEquals(firstTests + 1 + project.report().tests(), second.split("@(Parameterized)?Test\\b").length - 1);
        Map<String, String> sources = project.contents("src");

        project.generate("classes=Greeter", BUDGET, "seed=2");

        assertEquals(sources, project.contents("src"));
        assertEquals(0, project.report().tests());
    }
}
