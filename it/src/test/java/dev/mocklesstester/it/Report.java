package dev.mocklesstester.it;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SortedMap;
import java.util.TreeMap;

/** What a run said in {@code report.json}, and the tests that it wrote, as they were when it ended. */
final class Report {
    final JsonObject json;
    final SortedMap<String, Entry> classes = new TreeMap<>();

    Report(Path workDir) throws IOException {
        json = JsonParser.parseString(Files.readString(workDir.resolve("report.json")))
                .getAsJsonObject();
        for (JsonElement entry : json.getAsJsonArray("classes")) {
            classes.put(entry.getAsJsonObject().get("class").getAsString(), new Entry(entry.getAsJsonObject()));
        }
    }

    Entry of(String className) {
        if (!classes.containsKey(className)) {
            throw new AssertionError(className + " is not among " + classes.keySet());
        }
        return classes.get(className);
    }

    int tests() {
        return json.get("tests").getAsInt();
    }

    int cases() {
        return json.get("cases").getAsInt();
    }

    /** One class of the report. */
    static final class Entry {
        final JsonObject json;
        private final String source;

        Entry(JsonObject json) throws IOException {
            this.json = json;
            source = tests() > 0 ? Files.readString(Path.of(text("file"))) : null;
        }

        int tests() {
            return number("tests");
        }

        /** The test file, of a class that must have gained tests. */
        String source() {
            assertNotEquals(0, tests(), json::toString);
            return source;
        }

        /** Every branch and line is covered, and no test had to be dropped for not compiling. */
        String assertCovered() {
            assertEquals(number("after.line.total"), number("after.line.covered"), this::toString);
            assertEquals(number("after.branch.total"), number("after.branch.covered"), this::toString);
            Text.assertLacks(notes(), "did not compile");
            return source();
        }

        String notes() {
            return json.get("notes").toString();
        }

        /** @param path field names, joined by dots */
        int number(String path) {
            return Integer.parseInt(text(path));
        }

        String text(String path) {
            JsonElement value = json;
            for (String field : path.split("\\.")) {
                value = value.getAsJsonObject().get(field);
                if (value == null || value.isJsonNull()) {
                    throw new AssertionError("No " + path + " in " + this);
                }
            }
            return value.getAsString();
        }

        @Override
        public String toString() {
            return source == null ? json.toString() : json + "\n" + source;
        }
    }
}
