package dev.mocklesstester.fork.gate;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import dev.mocklesstester.fork.driver.Framework;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The engine checks its side against the same sample. A field that the sample lacks is written as null, and fails. */
class WireTest {
    private final Gson gson = new GsonBuilder().serializeNulls().create();
    private final JsonObject sample =
            gson.fromJson(Files.readString(Path.of("../../wire/gate.json")), JsonObject.class);

    WireTest() throws IOException {}

    @Test
    void commandsHaveExactlyTheFieldsOfTheSample() {
        assertEquals(sample.get("commands"), gson.toJsonTree(gson.fromJson(sample.get("commands"), Command.class)));
    }

    @Test
    void repliesHaveExactlyTheFieldsOfTheSample() {
        assertEquals(sample.get("replies"), gson.toJsonTree(gson.fromJson(sample.get("replies"), Reply.class)));
    }

    @Test
    void enumsHaveExactlyTheNamesOfTheSample() {
        assertEquals(sample.get("modes"), gson.toJsonTree(Command.Mode.values()));
        assertEquals(sample.get("frameworks"), gson.toJsonTree(Framework.values()));
    }
}
