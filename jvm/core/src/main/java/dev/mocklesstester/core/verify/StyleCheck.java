package dev.mocklesstester.core.verify;

import java.util.Optional;

/** One of the build's checks of style, format, licence headers or forbidden calls. */
public interface StyleCheck {
    String name();

    /** Runs the check on the offered sources or their classes, and returns its message if it rejects them. */
    Optional<String> complaint();

    /** Returns whether it rejects the module without our files. Such a check is no reason to withhold a test. */
    boolean failsAlready();
}
