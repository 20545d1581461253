package dev.mocklesstester.core.before;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** What a module's main code runs with. The build of an old revision writes one for each module, as JSON. */
public final class MainClasspath {
    /** The module's name, as in the project model. */
    public String name;

    public Path baseDir;
    /** The module's own classes and resources. */
    public List<Path> outputs = List.of();

    public List<Dependency> dependencies = List.of();

    List<Path> entries() {
        List<Path> entries = new ArrayList<>(outputs);
        dependencies.forEach(dependency -> entries.add(dependency.file));
        return entries;
    }

    /** Gives a copy in which each entry that exists has the place that the function names, and the others are gone. */
    MainClasspath moved(UnaryOperator<Path> place) {
        MainClasspath copy = new MainClasspath();
        copy.name = name;
        copy.baseDir = baseDir;
        copy.outputs = outputs.stream().filter(Files::exists).map(place).collect(Collectors.toList());
        copy.dependencies = dependencies.stream()
                .filter(it -> Files.exists(it.file))
                .map(it -> new Dependency(it.id, place.apply(it.file)))
                .collect(Collectors.toList());
        return copy;
    }
}
