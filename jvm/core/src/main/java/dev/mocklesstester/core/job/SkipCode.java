package dev.mocklesstester.core.job;

import dev.mocklesstester.core.io.Json;
import java.util.EnumSet;

/** Why a class got no tests. Users see each code in lower case with hyphens, as {@code docs/report.md} lists it. */
public enum SkipCode {
    // The engine gives these codes. Its own enum SkipCode explains them.
    UNCHANGED,
    ALREADY_COVERED,
    NOTHING_NEW,
    NO_CODE,
    IGNORED_SOURCE,
    BARE_ACCESSORS,
    GENERATED,
    NOT_JAVA,
    OUT_OF_TIME,
    NO_ENTRY,
    NO_INSTANCE,
    INJECTED_FIELDS,
    INIT_FAILED,
    MISSING_CLASS,
    NOT_INSTRUMENTED,
    BLOCKED,
    STATIC_STATE,
    RUNAWAY,
    WORKER_LOST,
    INTERNAL_ERROR,
    UNSTEADY_READ,
    NOTHING_TO_ASSERT,
    NO_STABLE_TEST,
    BREAKS_CONTRACT,
    MODEL_GAVE_NOTHING,
    NOT_COMPILED,
    BAD_TAG,
    DISABLED,
    EXISTING_FILE,

    // Verification gives these codes, and OUT_OF_TIME, to a file that it withholds.
    DOES_NOT_COMPILE,
    REJECTED_BY_CHECK,
    FAILS_IN_BUILD,
    NOT_RUN_BY_BUILD,
    BREAKS_OTHER_TEST,
    RUNNER_BROKE_DOWN,
    DESTINATION_CHANGED,
    NOT_VERIFIED;

    /** Whether the build would reject the same file again for this reason, so that later runs need not try it. */
    public boolean isLastingRejection() {
        return EnumSet.of(DOES_NOT_COMPILE, FAILS_IN_BUILD, NOT_RUN_BY_BUILD, BREAKS_OTHER_TEST)
                .contains(this);
    }

    @Override
    public String toString() {
        return Json.nameOf(this);
    }
}
