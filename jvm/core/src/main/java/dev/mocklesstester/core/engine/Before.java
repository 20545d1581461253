package dev.mocklesstester.core.engine;

import java.nio.file.Path;
import java.util.List;

/** The old side of {@code diff}, as the engine gets it. */
public final class Before {
    /** What the user calls it, such as {@code main (1a2b3c4)}. */
    public final String label;
    /** The test runtime classpath, with the old entries in place of the new ones. */
    public final List<Path> classpath;

    public Before(String label, List<Path> classpath) {
        this.label = label;
        this.classpath = classpath;
    }
}
