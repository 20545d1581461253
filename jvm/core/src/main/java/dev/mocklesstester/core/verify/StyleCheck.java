package dev.mocklesstester.core.verify;

import java.util.Optional;

/** One of the build's checks of style, format, licence headers or forbidden calls. */
public interface StyleCheck {
    String name();

    /** Runs the check on the offered sources or their classes, and returns its message if it rejects them. */
    Optional<String> complaint();

    /** Returns whether the check rejects the module even without our files, in which case it is ignored. */
    boolean failsAlready();
}
