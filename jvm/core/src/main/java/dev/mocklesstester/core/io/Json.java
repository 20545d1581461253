package dev.mocklesstester.core.io;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonDeserializer;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import dev.mocklesstester.core.BuildTool;
import dev.mocklesstester.core.MocklessException;
import java.io.IOException;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** The JSON that the steps of a run, and the engine, exchange. */
public final class Json {
    public static final Gson GSON = new GsonBuilder()
            .registerTypeHierarchyAdapter(Path.class, writer(Path::toString))
            .registerTypeHierarchyAdapter(Path.class, reader((text, type) -> Path.of(text)))
            .registerTypeHierarchyAdapter(Enum.class, writer(Json::nameOf))
            .registerTypeHierarchyAdapter(Enum.class, reader(Json::constantNamed))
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
        return GSON.newBuilder()
                .registerTypeAdapter(String.class, writer(tool::spell))
                .create();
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
        Disk.writeText(file, GSON.toJson(value) + "\n");
    }

    /** Names a constant as the engine and the reports do: in lower case, with hyphens. */
    public static String nameOf(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static <T> JsonSerializer<T> writer(Function<T, String> toText) {
        return (value, type, context) -> new JsonPrimitive(toText.apply(value));
    }

    private static <T> JsonDeserializer<T> reader(BiFunction<String, Type, T> fromText) {
        return (json, type, context) -> fromText.apply(json.getAsString(), type);
    }

    private static Enum<?> constantNamed(String name, Type type) {
        return Stream.of(((Class<?>) type).getEnumConstants())
                .map(constant -> (Enum<?>) constant)
                .filter(constant -> nameOf(constant).equals(name))
                .findFirst()
                .orElseThrow(() -> new JsonParseException("'" + name + "' is no " + type.getTypeName()));
    }
}
