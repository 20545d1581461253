package dev.mocklesstester.core.report;

import dev.mocklesstester.core.engine.Compared;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.Job;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The data of {@code diff/index.html}: each module's outline, and the sources that have changed lines. */
final class DiffPage {
    private static final List<String> SCRIPTS = List.of("dom", "charts", "code", "diff");

    private DiffPage() {}

    static void write(Path file, String title, Map<DiffOutline, Job> modules) {
        List<Object> data = new ArrayList<>();
        modules.forEach((outline, job) -> data.add(Map.of("outline", outline, "sources", sources(outline, job))));
        Page.write(file, SCRIPTS, Map.of("title", title, "modules", Json.GSON.toJsonTree(data)), List.of());
    }

    private static List<Object> sources(DiffOutline outline, Job job) {
        Map<Path, List<Compared.Change>> byFile = new LinkedHashMap<>();
        for (Compared.Change change : outline.result.changes) {
            // Only Java is shown, since a resource may hold a password.
            outline.sourceOf(change)
                    .filter(file -> change.firstLine != null && file.toString().endsWith(".java"))
                    .ifPresent(file -> byFile.computeIfAbsent(file, key -> new ArrayList<>())
                            .add(change));
        }
        List<Object> sources = new ArrayList<>();
        byFile.forEach((file, changes) ->
                sources.add(Map.of("path", job.display(file), "text", job.readSource(file), "changes", changes)));
        return sources;
    }
}
