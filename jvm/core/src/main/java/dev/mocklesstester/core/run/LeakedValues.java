package dev.mocklesstester.core.run;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.mocklesstester.core.io.ClassFiles;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.project.Secrets;
import dev.mocklesstester.core.project.TestSources;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds possible secrets, such as a variable's value, in generated tests. Release 0.1.0 could write them there. */
final class LeakedValues {
    /** Matches a void method, from its first annotation to the closing brace at the same indentation. */
    private static final Pattern TEST = Pattern.compile("(?ms)^([ \\t]+)@.*?\\bvoid\\s+([^\\s(]+)\\s*\\(.*?^\\1}");

    /** The fields of a file's entry in {@code refresh/result.json} that may quote its tests. */
    private static final List<String> QUOTING = List.of("changes", "repaired", "removed", "toRemove", "left");

    private final Job job;
    private final SortedMap<String, String> generated = new TreeMap<>();
    private final Secrets leaked;

    private LeakedValues(Job job) {
        this.job = job;
        Set<Path> roots = new LinkedHashSet<>(job.project().testSourceRoots);
        roots.add(job.outputDir());
        for (Path root : roots) {
            for (Path file : Disk.filesBelow(root)) {
                String text = file.toString().endsWith(".java") ? job.readSource(root.resolve(file)) : "";
                if (!text.isEmpty() && TestSources.holdsGeneratedCode(root.resolve(file), text)) {
                    generated.put(ClassFiles.nameOf(Path.of(file.toString().replaceFirst("java$", "class"))), text);
                }
            }
        }
        Secrets found = job.project().outside().secrets();
        if (!generated.isEmpty()) {
            found = job.project().outside().secretsWithIgnoredFiles(job.project().baseDir, job.buildRoot());
        }
        leaked = notInSources(found.foundIn(String.join("\n", generated.values())));
    }

    /** Finds the leaked values, and warns of each generated test that holds one. */
    static LeakedValues report(Job job) {
        LeakedValues values = new LeakedValues(job);
        if (!values.leaked.isEmpty()) {
            values.generated.forEach(values::warnOf);
        }
        return values;
    }

    /** Hides the values in refresh's result file, from which its output is made. */
    void hideInRefreshResult(Path file) {
        if (leaked.isEmpty()) {
            return;
        }
        JsonObject result = Json.read(file, JsonObject.class);
        for (JsonElement entry : result.getAsJsonArray("files")) {
            JsonObject record = entry.getAsJsonObject();
            QUOTING.stream().filter(record::has).forEach(part -> record.add(part, hidden(record.get(part))));
        }
        Json.write(file, result);
    }

    private JsonElement hidden(JsonElement json) {
        if (json.isJsonObject()) {
            json.getAsJsonObject().entrySet().forEach(member -> member.setValue(hidden(member.getValue())));
        } else if (json.isJsonArray()) {
            JsonArray items = json.getAsJsonArray();
            for (int i = 0; i < items.size(); i++) {
                items.set(i, hidden(items.get(i)));
            }
        } else if (json.isJsonPrimitive() && json.getAsJsonPrimitive().isString()) {
            return new JsonPrimitive(leaked.hideIn(json.getAsString()));
        }
        return json;
    }

    private void warnOf(String testClass, String source) {
        Matcher test = TEST.matcher(source);
        while (test.find()) {
            warnOfMember(testClass + "#" + test.group(2), test.group());
        }
        warnOfMember(testClass, test.replaceAll(""));
    }

    private void warnOfMember(String name, String text) {
        SortedSet<String> sources = leaked.sourcesIn(text);
        if (!sources.isEmpty()) {
            job.console()
                    .warn(leaked.hideIn(name) + " holds the value of " + String.join(" or ", sources) + ", which is not"
                            + " part of the checkout. Delete it. If the value is a secret, replace that too, since your"
                            + " repository's history may hold it.");
        }
    }

    /** Drops the values that the main sources also contain, since a variable may be set to an ordinary word. */
    private Secrets notInSources(Secrets found) {
        Secrets rest = found;
        for (Path root : job.project().sourceRoots) {
            if (!found.isEmpty() && !job.project().generatedSourceRoots.contains(root)) {
                for (Path file : Disk.filesBelow(root)) {
                    rest = rest.notStatedIn(job.readSource(root.resolve(file)));
                }
            }
        }
        return rest;
    }
}
