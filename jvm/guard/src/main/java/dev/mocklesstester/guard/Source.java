package dev.mocklesstester.guard;

/** Something outside a test that can give another answer tomorrow, or on another machine. */
public enum Source {
    /** Chance is examined first, since its answers cannot be held still while another source is varied. */
    CHANCE("chance"),
    CLOCK("the clock"),
    ENVIRONMENT("the environment"),
    MACHINE("the machine");

    final String words;

    Source(String words) {
        this.words = words;
    }
}
