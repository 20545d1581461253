package dev.mocklesstester.core.report;

import com.google.gson.JsonObject;
import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.io.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The last result of some slow work, with a digest of what it was made from. */
final class Memo {
    private final Path file;
    private final String key;

    Memo(Path file, String inputs) {
        this.file = file;
        // The jar's path holds our version, and another version may give another result.
        this.key = inputs + " " + Memo.class.getResource("Memo.class");
    }

    Optional<JsonObject> recall() {
        try {
            return Optional.of(file)
                    .filter(Files::exists)
                    .map(it -> Json.read(it, Stored.class))
                    .filter(stored -> key.equals(stored.key))
                    .map(stored -> stored.result);
        } catch (MocklessException damaged) {
            return Optional.empty();
        }
    }

    void keep(JsonObject result) {
        Stored stored = new Stored();
        stored.key = key;
        stored.result = result;
        Json.write(file, stored);
    }

    void forget() {
        Disk.delete(file);
    }

    private static final class Stored {
        String key;
        JsonObject result;
    }
}
