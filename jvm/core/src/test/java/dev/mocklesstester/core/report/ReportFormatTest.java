package dev.mocklesstester.core.report;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.annotations.SerializedName;
import dev.mocklesstester.core.engine.Generation;
import dev.mocklesstester.core.engine.ModelResult;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.ModelUsage;
import dev.mocklesstester.core.job.SkipCode;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReportFormatTest {
    private static final Path ROOT = Path.of("../..");
    private static final Pattern CODE_SPAN = Pattern.compile("`([^`]+)`");

    @Test
    void theManualListsExactlyTheFieldsOfTheReport() throws IOException {
        assertEquals(List.of(fieldsOf(Report.class), fieldsOf(ClassReport.class)), tablesUnder("report.json"));
        assertEquals(List.of(fieldsOf(ModelUsage.class), fieldsOf(ModelResult.class)), tablesUnder("The model"));
    }

    @Test
    void theManualListsExactlyTheSkipCodesAndThoseOfTheEngineFirst() throws IOException {
        List<Set<String>> tables = tablesUnder("Codes");
        JsonObject constants = Json.read(ROOT.resolve("wire/constants.json"), JsonObject.class);

        assertEquals(Set.of(Json.GSON.fromJson(constants.get("SkipCode"), String[].class)), tables.get(0));
        assertEquals(
                Stream.of(SkipCode.values()).map(SkipCode::toString).collect(Collectors.toSet()),
                tables.stream().flatMap(Set::stream).collect(Collectors.toSet()));
    }

    @Test
    void aClassKeepsWhatTheEngineSaysOfIt() {
        JsonObject generation = Json.read(ROOT.resolve("wire/generation.json"), JsonObject.class);
        JsonObject result = generation.getAsJsonArray("classes").get(0).getAsJsonObject();

        ClassReport entry = new ClassReport(Json.GSON.fromJson(result, Generation.ClassResult.class));

        // The first two depend on the build's verdict, and the report gives no survivors of the existing tests.
        result.remove("staged");
        result.remove("limited");
        // These two go into the module's lists of missed lines.
        result.remove("gaps");
        result.remove("changedLines");
        result.getAsJsonObject("mutationBefore").remove("survivors");
        assertHolds(result, Json.GSON.toJsonTree(entry), "class");
    }

    /** Every field of {@code expected} has the same value in {@code actual}, which may have more fields. */
    static void assertHolds(JsonElement expected, JsonElement actual, String path) {
        assertTrue(actual != null, path + " is missing");
        if (expected.isJsonObject()) {
            expected.getAsJsonObject()
                    .asMap()
                    .forEach((name, value) ->
                            assertHolds(value, actual.getAsJsonObject().get(name), path + "." + name));
        } else if (expected.isJsonArray()) {
            assertEquals(
                    expected.getAsJsonArray().size(), actual.getAsJsonArray().size(), path);
            for (int i = 0; i < expected.getAsJsonArray().size(); i++) {
                assertHolds(
                        expected.getAsJsonArray().get(i),
                        actual.getAsJsonArray().get(i),
                        path + "[" + i + "]");
            }
        } else {
            assertEquals(expected, actual, path);
        }
    }

    private static Set<String> fieldsOf(Class<?> type) {
        Set<String> names = new TreeSet<>();
        for (Field field : type.getDeclaredFields()) {
            SerializedName renamed = field.getAnnotation(SerializedName.class);
            if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0) {
                names.add(renamed == null ? field.getName() : renamed.value());
            }
        }
        return names;
    }

    /** Gives the names in the first column of each table in a section of {@code docs/report.md}. */
    private static List<Set<String>> tablesUnder(String heading) throws IOException {
        List<String> lines = Files.readAllLines(ROOT.resolve("docs/report.md"));
        List<Set<String>> tables = new ArrayList<>();
        for (int i = lines.indexOf("## " + heading) + 1;
                i < lines.size() && !lines.get(i).startsWith("## ");
                i++) {
            if (lines.get(i).startsWith("|---")) {
                tables.add(new TreeSet<>());
            } else if (lines.get(i).startsWith("| `")) {
                CODE_SPAN.matcher(lines.get(i).split("\\|")[1]).results().forEach(span -> tables.get(tables.size() - 1)
                        .add(span.group(1)));
            }
        }
        return tables;
    }
}
