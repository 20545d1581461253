package dev.mocklesstester.core.options;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mocklesstester.core.BuildTool;
import dev.mocklesstester.core.MocklessException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
    @Test
    void valuesAreReadByKind() {
        Options options =
                Options.parse(Map.of("classes", " Foo, a.b.*,", "workerHeap", "2G", "dryRun", "", "maxMinutes", "0.5"));

        assertEquals(List.of("Foo", "a.b.*"), options.get(Option.CLASSES));
        assertEquals(Optional.of(2048), options.find(Option.WORKER_HEAP));
        assertEquals(true, options.get(Option.DRY_RUN));
        assertEquals(0.5, options.get(Option.MAX_MINUTES));
    }

    @Test
    void everyFixedDefaultIsValid() {
        Options none = Options.parse(Map.of());

        for (Option<?> option : Option.all()) {
            assertEquals(option.defaultText().isPresent(), none.find(option).isPresent(), option.name());
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "maxMinutes|-1|a number, 0 or more",
                "maxMinutes|NaN|a number, 0 or more",
                "secondsPerClass|0|a number above 0",
                "secondsPerClass|30s|a number above 0",
                "workers|0|a whole number from 1 to 256",
                "seed|1.5|a whole number",
                "workerHeap|512|a size in m or g, at least 64m",
                "dryRun|yes|true or false",
                "testSuffix|../X|the end of a Java class name",
                "experimental.without|usage|any of usages, symbols, protocols, memory, slices, polish, contracts",
                "engine|LLM|one of search, llm, hybrid",
                "llm.temperature|2.1|a number from 0 to 2",
            })
    void aBadValueIsRefusedWithWhatIsExpected(String name, String value, String expected) {
        assertEquals(
                "-Dmockless." + name + " is '" + value + "', but must be " + expected + ".",
                mistakes(Map.of(name, value)));
    }

    @ParameterizedTest
    @CsvSource({"dryrun,dryRun", "class,classes", "secondPerClas,secondsPerClass", "without,experimental.without"})
    void aMisspeltOptionGetsASuggestion(String typed, String meant) {
        assertEquals(
                "There is no option mockless." + typed + ". Did you mean -Dmockless." + meant + "?",
                mistakes(Map.of(typed, "1")));
    }

    @Test
    void allMistakesAreListedAtOnce() {
        assertEquals(
                2, mistakes(Map.of("colour", "red", "workers", "many")).lines().count());
    }

    @Test
    void aBaselineCannotBeBothGivenAndIgnored() {
        assertTrue(mistakes(Map.of("baselineExec", "a.exec", "ignoreExistingTests", "true"))
                .contains("contradict"));
    }

    @Test
    void helpUsesTheSyntaxOfItsTool() {
        assertTrue(Manual.help(BuildTool.GRADLE).contains("Options, as -Pmockless.NAME=VALUE or in the mockless { }"));
    }

    @Test
    void theDocumentedTableIsTheOptionTable() throws IOException {
        Path page = Path.of("../../docs/configuration.md");
        String text = Files.readString(page);
        int start = text.indexOf("| Option |");
        String current =
                text.substring(0, start) + Manual.markdownTable() + text.substring(text.indexOf("\n\n", start) + 1);
        if (Boolean.getBoolean("updateDocs")) {
            Files.writeString(page, current);
        }

        assertEquals(current, Files.readString(page), "Run mvn -pl jvm/core test -DupdateDocs");
    }

    private static String mistakes(Map<String, String> texts) {
        return BuildTool.MAVEN.spell(assertThrows(MocklessException.class, () -> Options.parse(texts))
                .getMessage());
    }
}
