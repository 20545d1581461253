package dev.mocklesstester.core.report;

import com.google.gson.JsonObject;
import dev.mocklesstester.core.io.Store;
import dev.mocklesstester.core.job.Job;
import java.nio.file.Path;
import java.util.Optional;

/** The last result of a slow part of the report, with a digest of what it was made from. */
final class CachedResult {
    private static final Store<CachedResult> STORE = Store.ofCache("report-part", 1, CachedResult.class);

    private String key;
    private JsonObject result;

    static Optional<JsonObject> load(Job job, Path file, String inputs) {
        return STORE.load(file, job.console()::warn)
                .filter(stored -> keyOf(inputs).equals(stored.key))
                .map(stored -> stored.result);
    }

    static void save(Path file, String inputs, JsonObject result) {
        CachedResult stored = new CachedResult();
        stored.key = keyOf(inputs);
        stored.result = result;
        STORE.save(file, stored);
    }

    /** Adds the path of our jar, which holds our version, because another version may give another result. */
    private static String keyOf(String inputs) {
        return inputs + " " + CachedResult.class.getResource("CachedResult.class");
    }
}
