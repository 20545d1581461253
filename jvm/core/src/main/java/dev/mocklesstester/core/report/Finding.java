package dev.mocklesstester.core.report;

import com.google.gson.JsonElement;
import com.google.gson.annotations.SerializedName;
import dev.mocklesstester.core.io.Json;
import java.util.List;

/** What the summaries show of a broken contract. */
final class Finding {
    String id;

    @SerializedName("class")
    String className;

    String contract;
    String clause;
    String method;
    Integer line;
    String message;

    /** The failing test, relative to the work folder. */
    String test;

    boolean suppressed;

    static List<Finding> listed(JsonElement findings) {
        return findings == null ? List.of() : List.of(Json.GSON.fromJson(findings, Finding[].class));
    }

    String place() {
        return className + (method == null ? "" : "#" + method) + (line == null ? "" : ":" + line);
    }
}
