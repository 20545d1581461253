package dev.mocklesstester.core.report;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.mocklesstester.core.Console;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.WorkFolder;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Joins the modules' {@link ResultFile}s in the top project's, so that a program reads the same path in any build. */
public final class BuildResult {
    private final ResultFile kind;
    private final Path top;
    private final List<Part> parts = new ArrayList<>();

    private BuildResult(ResultFile kind, Path top) {
        this.kind = kind;
        this.top = top;
    }

    /**
     * @param top the folder of the project in which the build was started
     * @param root the work folder of that project
     * @param modules the work folders of the modules that the goal has visited, skipped ones included
     */
    public static void join(ResultFile kind, Path top, WorkFolder root, List<WorkFolder> modules, Console console) {
        if (modules.size() == 1 && modules.get(0).root().equals(root.root())) {
            return;
        }
        BuildResult whole = new BuildResult(kind, top);
        // Read everything first, since under Gradle the top project may be one of the modules.
        modules.forEach(work -> whole.parts.add(whole.new Part(work, console)));
        whole.parts.sort(Comparator.comparing(part -> part.path));
        whole.write(root);
        console.info("Result for the whole build: " + whole.display(kind.in(root)));
    }

    private void write(WorkFolder root) {
        String status = Stream.of(ResultFile.ERROR, kind.statusWithWork, kind.statusWithoutWork)
                .filter(wanted -> parts.stream().anyMatch(part -> part.has(wanted)))
                .findFirst()
                .orElse(ResultFile.SKIPPED);
        JsonObject result = ResultFile.withStatus(status);
        if (status.equals(ResultFile.ERROR)) {
            result.addProperty(ResultFile.ERROR, textsOf(ResultFile.ERROR, ResultFile.ERROR));
        } else if (status.equals(ResultFile.SKIPPED)) {
            result.addProperty(
                    "reason", parts.isEmpty() ? "The build has no module with code." : textsOf(status, "reason"));
        }
        result.add(kind.list, entries());
        JsonArray modules = new JsonArray();
        parts.forEach(part -> modules.add(part.withoutEntries()));
        result.add("modules", modules);

        Disk.delete(kind.companionIn(root));
        List<Part> answered =
                parts.stream().filter(part -> part.companion != null).collect(Collectors.toList());
        // A SARIF log that lacks a module would close that module's alerts.
        if (!answered.isEmpty() && !status.equals(ResultFile.ERROR)) {
            Disk.writeText(kind.companionIn(root), kind == ResultFile.CHECK ? sarif(answered) : text(answered));
        }
        Json.write(kind.in(root), result);
    }

    private String textsOf(String status, String field) {
        return parts.stream()
                .filter(part -> part.has(status))
                .map(part -> part.result.get(field).getAsString())
                .distinct()
                .collect(Collectors.joining("\n"));
    }

    private JsonArray entries() {
        List<Map.Entry<Integer, JsonObject>> ranked = new ArrayList<>();
        for (Part part : parts) {
            int rank = 0;
            for (JsonElement element : part.result.getAsJsonArray(kind.list)) {
                JsonObject entry = element.getAsJsonObject();
                entry.addProperty("module", part.module);
                ranked.add(Map.entry(rank++, entry));
            }
        }
        if (kind == ResultFile.GAPS) {
            // Each module has ranked its own gaps, so the best of each come first.
            ranked.sort(Map.Entry.comparingByKey());
        }
        JsonArray entries = new JsonArray();
        ranked.forEach(entry -> entries.add(entry.getValue()));
        return entries;
    }

    /** Makes one run of all, since GitHub takes only twenty in a file. Their paths start at the repository's root. */
    private static String sarif(List<Part> parts) {
        Map<String, JsonElement> rules = new TreeMap<>();
        JsonArray results = new JsonArray();
        JsonObject log = null;
        for (Part part : parts) {
            log = Json.GSON.fromJson(part.companion, JsonObject.class);
            driverOf(log)
                    .getAsJsonArray("rules")
                    .forEach(rule -> rules.put(rule.getAsJsonObject().get("id").getAsString(), rule));
            results.addAll(runOf(log).getAsJsonArray("results"));
        }
        driverOf(log).add("rules", Json.GSON.toJsonTree(rules.values()));
        runOf(log).add("results", results);
        runOf(log).add("automationDetails", Json.GSON.toJsonTree(Map.of("id", "mocklesstester/check/")));
        return Json.GSON.toJson(log) + "\n";
    }

    private static JsonObject runOf(JsonObject log) {
        return log.getAsJsonArray("runs").get(0).getAsJsonObject();
    }

    private static JsonObject driverOf(JsonObject log) {
        return runOf(log).getAsJsonObject("tool").getAsJsonObject("driver");
    }

    private static String text(List<Part> parts) {
        return parts.stream()
                .map(part -> "== Module " + part.module + "\n\n" + part.companion.stripTrailing() + "\n")
                .collect(Collectors.joining("\n"));
    }

    private String display(Path path) {
        String relative = top.relativize(path).toString().replace(File.separatorChar, '/');
        return relative.isEmpty() ? "." : relative;
    }

    /** What one module has answered. */
    private final class Part {
        final JsonObject result;
        final String path;

        /** The module's folder, from the top project's. It is null if the module was skipped before it was read. */
        final String module;

        final String companion;

        Part(WorkFolder work, Console console) {
            result = kind.read(work);
            path = display(kind.in(work));
            module = Job.savedFor(kind.goal(), work, console)
                    .map(job -> display(job.project().baseDir))
                    .orElse(null);
            companion = Files.exists(kind.companionIn(work)) ? Disk.readText(kind.companionIn(work)) : null;
        }

        boolean has(String status) {
            return ResultFile.statusOf(result).equals(status);
        }

        JsonElement withoutEntries() {
            Map<String, Object> fields = new LinkedHashMap<>(result.asMap());
            fields.keySet().removeAll(List.of("format", kind.list));
            fields.put("module", module);
            fields.put("result", path);
            return Json.GSON.toJsonTree(fields);
        }
    }
}
