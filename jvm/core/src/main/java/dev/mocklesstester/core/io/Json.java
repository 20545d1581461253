package dev.mocklesstester.core.io;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import com.google.gson.TypeAdapter;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import dev.mocklesstester.core.BuildTool;
import dev.mocklesstester.core.MocklessException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** The JSON that the steps of a run, and the engine, exchange. */
public final class Json {
    public static final Gson GSON = new GsonBuilder()
            .registerTypeHierarchyAdapter(Path.class, new PathAdapter().nullSafe())
            .serializeNulls()
            .disableHtmlEscaping()
            .setPrettyPrinting()
            .create();

    private Json() {}

    /**
     * Gives a writer that puts each {@code {option:NAME}} into the tool's syntax. It works on one string at a time,
     * because a model's words may hold half of what looks like an option.
     */
    public static Gson spelling(BuildTool tool) {
        JsonSerializer<String> spelt = (text, type, context) -> new JsonPrimitive(tool.spell(text));
        return GSON.newBuilder().registerTypeAdapter(String.class, spelt).create();
    }

    public static <T> T read(Path file, Class<T> type) {
        try {
            T value = GSON.fromJson(Files.readString(file), type);
            if (value == null) {
                throw new JsonParseException("the file is empty");
            }
            return value;
        } catch (IOException e) {
            throw MocklessException.io("read " + file, e);
        } catch (JsonParseException e) {
            throw new MocklessException(file + " is damaged (" + e.getMessage() + "). Delete it and run again.", e);
        }
    }

    public static void write(Path file, Object value) {
        Disk.writeAtomically(file, (GSON.toJson(value) + "\n").getBytes(StandardCharsets.UTF_8));
    }

    private static final class PathAdapter extends TypeAdapter<Path> {
        @Override
        public void write(JsonWriter out, Path path) throws IOException {
            out.value(path.toString());
        }

        @Override
        public Path read(JsonReader in) throws IOException {
            return Path.of(in.nextString());
        }
    }
}
