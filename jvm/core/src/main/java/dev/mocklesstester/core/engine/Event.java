package dev.mocklesstester.core.engine;

import com.google.gson.annotations.SerializedName;
import dev.mocklesstester.core.job.SkipCode;

/** The twin of the engine's {@code Event}. Each kind of event sets only some of the fields, and the rest are null. */
final class Event {
    @SerializedName("event")
    Kind kind;

    @SerializedName("class")
    String className;

    String message;
    Integer classes;
    Integer workers;
    Integer candidates;
    SkipCode skipped;
    Integer done;
    Integer total;
    Long secondsLeft;

    enum Kind {
        PLANNED,
        CLASS_STARTED,
        CLASS_FINISHED,
        INFO,
        WARNING,
        FINISHED,
        FAILED
    }
}
