package dev.mocklesstester.core.report;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.mocklesstester.core.BuildTool;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.WorkFolder;
import dev.mocklesstester.core.options.Options;
import dev.mocklesstester.core.project.OutsideValues;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The JSON in which a goal answers a program. The engine writes it when the goal has run. In every other case it is
 * written here, so that a reader never takes an earlier run's answer for this one's.
 */
public enum ResultFile {
    CHECK("tests", "check.sarif", "clean", "problems"),
    GAPS("gaps", "gaps.txt", "covered", "gaps");

    static final String ERROR = "error";
    static final String SKIPPED = "skipped";
    private static final int FORMAT = 1;

    /** The name of the file's main list. */
    final String list;

    final String statusWithoutWork;
    final String statusWithWork;
    private final String companion;

    ResultFile(String list, String companion, String statusWithoutWork, String statusWithWork) {
        this.list = list;
        this.companion = companion;
        this.statusWithoutWork = statusWithoutWork;
        this.statusWithWork = statusWithWork;
    }

    /** Returns the result file of the Maven goal with this name, if it has one. */
    public static Optional<ResultFile> ofGoal(String goal) {
        for (ResultFile result : values()) {
            if (result.goal().equals(goal)) {
                return Optional.of(result);
            }
        }
        return Optional.empty();
    }

    public String goal() {
        return Json.nameOf(this);
    }

    public Path in(WorkFolder work) {
        return work.root().resolve(goal() + ".json");
    }

    /** The file that says the same in another format: SARIF for {@code check}, and text for {@code gaps}. */
    public Path companionIn(WorkFolder work) {
        return work.root().resolve(companion);
    }

    public void delete(WorkFolder work) {
        Disk.delete(in(work));
        Disk.delete(companionIn(work));
    }

    /** Writes the error that stays if the build stops, or is killed, before the goal has an answer. */
    public void begin(WorkFolder work) {
        Disk.delete(work.jobOf(goal()));
        stopped(work, "Most often the code or its tests do not compile.");
    }

    /** @param cause a sentence on what stopped the build */
    public void stopped(WorkFolder work, String cause) {
        failed(
                work,
                "The build stopped before " + goal() + " had finished. " + cause
                        + " Fix the first error in the build's output, and run " + goal() + " again.");
    }

    /** Runs a step, and records its failure in each of the folders before it passes that on. */
    public void recording(BuildTool tool, Runnable step, WorkFolder... folders) {
        try {
            step.run();
        } catch (RuntimeException e) {
            String message = tool.spell(Objects.requireNonNullElse(e.getMessage(), e.toString()));
            for (WorkFolder work : folders) {
                try {
                    failed(work, withoutSecrets(message));
                } catch (RuntimeException unwritable) {
                    e.addSuppressed(unwritable);
                }
            }
            throw e;
        }
    }

    /** Records that the goal had nothing to do here. */
    public void skipped(WorkFolder work, String reason) {
        replace(work, SKIPPED, "reason", reason);
    }

    /** Puts a module's error, if it has one, in the place of the whole build's result. */
    public void passOnError(WorkFolder module, WorkFolder root) {
        JsonObject result = read(module);
        if (statusOf(result).equals(ERROR)) {
            failed(root, result.get(ERROR).getAsString());
        }
    }

    /** Returns the entries of the file's main list. */
    public JsonArray entries(WorkFolder work) {
        return read(work).getAsJsonArray(list);
    }

    public boolean isError(WorkFolder work) {
        return statusOf(read(work)).equals(ERROR);
    }

    /** Whether the goal has found problems, or gaps. */
    public boolean showsWork(WorkFolder work) {
        return statusOf(read(work)).equals(statusWithWork);
    }

    JsonObject read(WorkFolder work) {
        if (!Files.exists(in(work))) {
            begin(work);
        }
        return Json.read(in(work), JsonObject.class);
    }

    static String statusOf(JsonObject result) {
        return result.get("status").getAsString();
    }

    static JsonObject withStatus(String status) {
        JsonObject result = new JsonObject();
        result.addProperty("format", FORMAT);
        result.addProperty("status", status);
        return result;
    }

    private static String withoutSecrets(String message) {
        // Our options are no secrets, though Maven's launcher copies the command line into a variable.
        String options = Options.fromProperties(System.getProperties()).entrySet().stream()
                .map(option -> "-D" + Options.PREFIX + option)
                .collect(Collectors.joining(" "));
        return OutsideValues.inherited().secrets().notStatedIn(options).hideIn(message);
    }

    private void failed(WorkFolder work, String message) {
        replace(work, ERROR, ERROR, message);
    }

    private void replace(WorkFolder work, String status, String field, String text) {
        JsonObject result = withStatus(status);
        result.addProperty(field, text);
        result.add(list, new JsonArray());
        Disk.delete(companionIn(work));
        Json.write(in(work), result);
    }
}
