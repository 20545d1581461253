package dev.mocklesstester.core.report;

import com.google.gson.ExclusionStrategy;
import com.google.gson.FieldAttributes;
import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.io.ClassFiles;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.options.Option;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import org.jacoco.core.analysis.ILine;
import org.jacoco.core.analysis.ISourceFileCoverage;

/**
 * One module's data in {@code index.html}: the report without its bulkiest fields, and compressed bundles with each
 * class's details and sources. The browser unpacks a bundle on demand, so a large page opens quickly.
 */
final class PageData {
    private static final int CLASSES_IN_BUNDLE = 32;

    private final Job job;
    private final Coverage before;
    private final Coverage after;

    PageData(Job job, Coverage before, Coverage after) {
        this.job = job;
        this.before = before;
        this.after = after;
    }

    void write(Report report, Path file) {
        Gson gson = Json.spelling(job.tool());
        List<ClassReport> classes = report.classes;
        StringBuilder bundles = new StringBuilder();
        for (int first = 0; first < classes.size(); first += CLASSES_IN_BUNDLE) {
            Object[] bundle = classes.stream()
                    .skip(first)
                    .limit(CLASSES_IN_BUNDLE)
                    .map(this::details)
                    .toArray();
            bundles.append("<script type=\"application/zlib\">" + packed(gson.toJsonTree(bundle)) + "</script>\n");
        }
        JsonElement lists = gson.newBuilder()
                .setExclusionStrategies(new BulkyFields())
                .create()
                .toJsonTree(report);
        String text = "<div class=\"module-data\" data-bundle-size=\"" + CLASSES_IN_BUNDLE + "\" hidden>\n"
                + Page.element(lists) + bundles + "</div>\n";
        Disk.writeText(file, text);
    }

    private Details details(ClassReport entry) {
        String name = entry.name;
        Details details = new Details();
        details.entry = entry;
        Optional<ISourceFileCoverage> covered = after.sourceOf(name);
        String source = covered.map(file -> Coverage.pathOf(file.getPackageName(), file.getName()))
                .orElse(ClassFiles.topLevel(name).replace('.', '/') + ".java");
        job.project().sourceRoots.stream()
                .map(root -> root.resolve(source))
                .filter(Files::isRegularFile)
                .findFirst()
                .ifPresent(file -> details.source = listing(file));
        covered.ifPresent(file -> details.lines = lines(before.sourceOf(name).orElseThrow(), file));

        String earlier =
                name.replace('.', '/').replace('$', '_') + job.options().get(Option.TEST_SUFFIX) + ".java";
        details.test = listing(entry.file == null ? job.outputDir().resolve(earlier) : entry.file);
        entry.findings.forEach(
                finding -> details.findingTests.add(listing(job.work().root().resolve(finding.test))));
        return details;
    }

    /**
     * Gives six numbers for each line with code: the line's number, whether it ran before and after, how many of its
     * branches were covered before and after, and how many it has.
     */
    private static List<List<Integer>> lines(ISourceFileCoverage before, ISourceFileCoverage after) {
        List<List<Integer>> lines = new ArrayList<>();
        for (int number = after.getFirstLine(); number <= after.getLastLine(); number++) {
            ILine was = before.getLine(number);
            ILine is = after.getLine(number);
            if (is.getInstructionCounter().getTotalCount() > 0) {
                lines.add(List.of(
                        number,
                        Math.min(1, was.getInstructionCounter().getCoveredCount()),
                        Math.min(1, is.getInstructionCounter().getCoveredCount()),
                        was.getBranchCounter().getCoveredCount(),
                        is.getBranchCounter().getCoveredCount(),
                        is.getBranchCounter().getTotalCount()));
            }
        }
        return lines;
    }

    /**
     * Gives a file's path and text, or null if there is no such file. Gson copies a {@code JsonObject} as it is, so an
     * {@code {option:NAME}} in the user's source is not rewritten.
     */
    private JsonObject listing(Path file) {
        if (!Files.isRegularFile(file)) {
            return null;
        }
        JsonObject listing = new JsonObject();
        listing.addProperty("path", job.display(file));
        listing.addProperty("text", job.readSource(file));
        return listing;
    }

    private static String packed(JsonElement bundle) {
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

    /** What the page of one class shows. */
    private static final class Details {
        ClassReport entry;
        JsonObject source;
        List<List<Integer>> lines;
        JsonObject test;
        final List<JsonObject> findingTests = new ArrayList<>();
    }

    /** Leaves out the fields that only the page of a class shows. */
    private static final class BulkyFields implements ExclusionStrategy {
        private static final Set<String> OF_A_CLASS =
                Set.of("file", "testClass", "newTests", "fakeFiles", "notes", "stats", "callOrder", "llm");

        @Override
        public boolean shouldSkipField(FieldAttributes field) {
            return field.getName().equals("survivors")
                    || (field.getDeclaringClass() == ClassReport.class && OF_A_CLASS.contains(field.getName()));
        }

        @Override
        public boolean shouldSkipClass(Class<?> type) {
            return false;
        }
    }
}
