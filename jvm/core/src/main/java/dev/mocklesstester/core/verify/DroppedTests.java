package dev.mocklesstester.core.verify;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.mocklesstester.core.engine.Generation.StagedFile;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.Skip;
import dev.mocklesstester.core.job.WorkFolder;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Takes dropped tests out of {@code generation.json}, so that no count, kill or fake of theirs reaches the report. */
final class DroppedTests {
    private DroppedTests() {}

    /** @param file as it is without them */
    static void record(WorkFolder work, StagedFile file, Map<String, Skip> dropped) {
        JsonObject generation = Json.read(work.generation(), JsonObject.class);
        for (JsonElement element : generation.getAsJsonArray("classes")) {
            JsonObject result = element.getAsJsonObject();
            JsonObject staged = objectIn(result, "staged");
            if (staged != null && staged.get("testClass").getAsString().equals(file.testClass)) {
                staged.add("newTests", Json.GSON.toJsonTree(file.newTests));
                staged.add("shared", Json.GSON.toJsonTree(file.shared));
                subtract(result, staged, dropped.keySet());
                JsonArray notes = arrayIn(result, "notes");
                dropped.forEach((test, why) -> notes.add("Dropped the test " + test + ": " + why.reason));
            }
        }
        Json.write(work.generation(), generation);
    }

    private static void subtract(JsonObject result, JsonObject staged, Set<String> dropped) {
        List<JsonElement> shares = arrayIn(staged, "shares").asList();
        if (shares.isEmpty()) {
            // An earlier release stored this result, and did not say what each test adds.
            staged.addProperty("cases", staged.getAsJsonArray("newTests").size());
            result.add("mutation", result.get("mutationBefore"));
            markLowerBound(objectIn(result, "mutation"));
            return;
        }
        Map<Integer, JsonElement> revived = new HashMap<>();
        Set<Integer> stillKilled = new HashSet<>();
        int cases = 0;
        for (JsonElement element : List.copyOf(shares)) {
            JsonObject share = element.getAsJsonObject();
            boolean isDropped = dropped.contains(share.get("test").getAsString());
            for (JsonElement kill : share.getAsJsonArray("kills")) {
                int mutant = kill.getAsJsonObject().get("mutant").getAsInt();
                if (isDropped) {
                    revived.put(mutant, kill.getAsJsonObject().get("survivor"));
                } else {
                    stillKilled.add(mutant);
                }
            }
            if (isDropped) {
                shares.remove(element);
            } else {
                cases += share.get("cases").getAsInt();
            }
        }
        staged.addProperty("cases", cases);
        revived.keySet().removeAll(stillKilled);
        JsonObject mutation = objectIn(result, "mutation");
        if (mutation != null && !revived.isEmpty()) {
            mutation.addProperty("killed", mutation.get("killed").getAsInt() - revived.size());
            revived.values().forEach(arrayIn(mutation, "survivors")::add);
            // Each test has met only the mutants that it is there to kill, so another may kill these too.
            markLowerBound(mutation);
        }
    }

    private static void markLowerBound(JsonObject mutation) {
        if (mutation != null) {
            mutation.addProperty("isLowerBound", true);
        }
    }

    private static JsonObject objectIn(JsonObject owner, String name) {
        return owner.has(name) && owner.get(name).isJsonObject() ? owner.getAsJsonObject(name) : null;
    }

    private static JsonArray arrayIn(JsonObject owner, String name) {
        if (!owner.has(name)) {
            owner.add(name, new JsonArray());
        }
        return owner.getAsJsonArray(name);
    }
}
