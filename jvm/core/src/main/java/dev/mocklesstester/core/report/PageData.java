package dev.mocklesstester.core.report;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.io.ClassFiles;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.options.Option;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import org.jacoco.core.analysis.ILine;
import org.jacoco.core.analysis.ISourceFileCoverage;

/**
 * A module's part of the page. The lists get {@code report.json} in short. The rest of each class, with its sources, is
 * packed in bundles that the browser opens on demand, so a large page costs little more to open than a small one.
 */
final class PageData {
    private static final int CLASSES_IN_BUNDLE = 32;
    private static final Set<String> LISTED = Set.of(
            "class", "status", "tests", "before", "after", "depLc", "mutationBefore", "skipped", "limited", "findings");

    private final Job job;
    private final Coverage before;
    private final Coverage after;

    PageData(Job job, Coverage before, Coverage after) {
        this.job = job;
        this.before = before;
        this.after = after;
    }

    void write(JsonObject report, Path file) {
        List<JsonElement> classes = report.getAsJsonArray("classes").asList();
        JsonArray rows = new JsonArray();
        StringBuilder bundles = new StringBuilder();
        for (int first = 0; first < classes.size(); first += CLASSES_IN_BUNDLE) {
            JsonArray bundle = new JsonArray();
            for (JsonElement entry : classes.subList(first, Math.min(classes.size(), first + CLASSES_IN_BUNDLE))) {
                rows.add(row(entry.getAsJsonObject(), first / CLASSES_IN_BUNDLE));
                bundle.add(details(entry.getAsJsonObject()));
            }
            bundles.append("<script type=\"application/zlib\">" + packed(bundle) + "</script>\n");
        }
        JsonObject module = new JsonObject();
        module.asMap().putAll(report.asMap());
        module.add("classes", rows);
        String text = "<div class=\"module-data\" hidden>\n" + Page.element(module) + bundles + "</div>\n";
        Disk.writeAtomically(file, text.getBytes(StandardCharsets.UTF_8));
    }

    private static JsonObject row(JsonObject entry, int bundle) {
        JsonObject row = new JsonObject();
        entry.asMap().forEach((name, value) -> {
            if (LISTED.contains(name)) {
                row.add(name, value);
            }
        });
        if (entry.get("mutation").isJsonObject()) {
            JsonObject score = new JsonObject();
            score.asMap().putAll(entry.getAsJsonObject("mutation").asMap());
            score.remove("survivors");
            row.add("mutation", score);
        }
        row.addProperty("bundle", bundle);
        return row;
    }

    private JsonObject details(JsonObject entry) {
        String name = entry.get("class").getAsString();
        JsonObject details = new JsonObject();
        details.asMap().putAll(entry.asMap());
        Optional<ISourceFileCoverage> covered = after.sourceOf(name);
        String source = covered.map(file -> Coverage.pathOf(file.getPackageName(), file.getName()))
                .orElse(ClassFiles.topLevel(name).replace('.', '/') + ".java");
        job.project().sourceRoots.stream()
                .map(root -> root.resolve(source))
                .filter(Files::isRegularFile)
                .findFirst()
                .ifPresent(file -> details.add("source", listing(file)));
        covered.ifPresent(
                file -> details.add("lines", lines(before.sourceOf(name).orElseThrow(), file)));

        String earlier =
                name.replace('.', '/').replace('$', '_') + job.options().get(Option.TEST_SUFFIX) + ".java";
        JsonElement written = entry.get("file");
        details.add(
                "test",
                listing(written.isJsonNull() ? job.outputDir().resolve(earlier) : Path.of(written.getAsString())));
        JsonArray proofs = new JsonArray();
        for (Finding finding : Finding.listed(entry.get("findings"))) {
            proofs.add(finding.test == null ? null : listing(job.work().root().resolve(finding.test)));
        }
        details.add("findingTests", proofs);
        return details;
    }

    /** For each line with code: its number, whether it ran before and after, and its branches likewise and in all. */
    private static JsonArray lines(ISourceFileCoverage before, ISourceFileCoverage after) {
        JsonArray lines = new JsonArray();
        for (int number = after.getFirstLine(); number <= after.getLastLine(); number++) {
            ILine was = before.getLine(number);
            ILine is = after.getLine(number);
            if (is.getInstructionCounter().getTotalCount() > 0) {
                JsonArray line = new JsonArray();
                line.add(number);
                line.add(Math.min(1, was.getInstructionCounter().getCoveredCount()));
                line.add(Math.min(1, is.getInstructionCounter().getCoveredCount()));
                line.add(was.getBranchCounter().getCoveredCount());
                line.add(is.getBranchCounter().getCoveredCount());
                line.add(is.getBranchCounter().getTotalCount());
                lines.add(line);
            }
        }
        return lines;
    }

    /** Null if there is no such file. */
    private JsonObject listing(Path file) {
        if (!Files.isRegularFile(file)) {
            return null;
        }
        JsonObject listing = new JsonObject();
        listing.addProperty("path", job.display(file));
        listing.addProperty("text", new String(Disk.read(file), Charset.forName(job.project().encoding)));
        return listing;
    }

    private static String packed(JsonArray bundle) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Deflater deflater = new Deflater(Deflater.BEST_SPEED);
        try (OutputStream out = new DeflaterOutputStream(bytes, deflater, 1 << 16)) {
            out.write(bundle.toString().getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw MocklessException.io("pack the sources for the report", e);
        } finally {
            deflater.end();
        }
        return Base64.getEncoder().encodeToString(bytes.toByteArray());
    }
}
