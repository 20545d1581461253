package dev.mocklesstester.core.engine;

import com.google.gson.annotations.SerializedName;
import dev.mocklesstester.core.job.SkipCode;

/** A progress message, like {@code Event} in {@code native/project}. Fields that its kind does not use are null. */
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
