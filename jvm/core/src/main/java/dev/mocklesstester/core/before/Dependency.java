package dev.mocklesstester.core.before;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** A jar or folder that a module gets from a library, or from another module of the build. */
public final class Dependency {
    /** What stays the same from version to version: {@code group:artifact}, or else the file's name. */
    final String id;

    final Path file;

    public Dependency(String id, Path file) {
        this.id = id;
        this.file = file;
    }

    static List<Path> filesOf(String id, List<Dependency> dependencies) {
        return dependencies.stream()
                .filter(it -> it.id.equals(id))
                .map(it -> it.file)
                .collect(Collectors.toList());
    }
}
