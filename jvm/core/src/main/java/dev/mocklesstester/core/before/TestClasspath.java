package dev.mocklesstester.core.before;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A module's test runtime classpath as it is now, with the origin of each entry, so that old ones can be put in. */
public final class TestClasspath {
    private final List<Path> entries;
    private final MainClasspath main;
    private final List<Dependency> dependencies;

    /** @param dependencies those of the tests, which include those of the main code */
    public TestClasspath(List<Path> entries, MainClasspath main, List<Dependency> dependencies) {
        this.entries = entries;
        this.main = main;
        // Gradle lists a project with test fixtures among its own dependencies.
        this.dependencies = dependencies.stream()
                .filter(it -> !main.outputs.contains(it.file))
                .collect(Collectors.toList());
    }

    List<Path> outputs() {
        return main.outputs;
    }

    List<Dependency> dependencies() {
        return dependencies.stream().filter(it -> entries.contains(it.file)).collect(Collectors.toList());
    }

    /** Puts in the main code of an old revision, with exactly its dependencies. What only the tests need stays. */
    List<Path> withRevision(MainClasspath old) {
        Set<String> ids = new LinkedHashSet<>();
        Stream.concat(old.dependencies.stream(), main.dependencies.stream()).forEach(it -> ids.add(it.id));
        return with(old.outputs, ids, old.dependencies);
    }

    /** Puts in a release of the module. Its POM omits optional and provided dependencies, so none is taken out. */
    List<Path> withRelease(List<Path> outputs, List<Dependency> needed) {
        return with(outputs, needed.stream().map(it -> it.id).collect(Collectors.toList()), needed);
    }

    /** Puts in another version of one dependency, and adds those of its own that the module does not have. */
    List<Path> withDependency(String id, Path version, List<Dependency> needed) {
        List<Path> classpath = new ArrayList<>(entries);
        replace(classpath, Dependency.filesOf(id, dependencies), List.of(version));
        for (Dependency dependency : needed) {
            if (Dependency.filesOf(dependency.id, dependencies).isEmpty()) {
                classpath.add(dependency.file);
            }
        }
        return classpath;
    }

    private List<Path> with(List<Path> outputs, Collection<String> ids, List<Dependency> old) {
        List<Path> classpath = new ArrayList<>(entries);
        replace(classpath, main.outputs, outputs);
        for (String id : new LinkedHashSet<>(ids)) {
            List<Path> versions = Dependency.filesOf(id, old);
            List<Path> present = Dependency.filesOf(id, dependencies);
            // A test dependency may have raised the version. That is no change, so the raised one stays.
            if (versions.equals(Dependency.filesOf(id, main.dependencies))) {
                continue;
            }
            if (present.isEmpty()) {
                classpath.addAll(versions);
            } else {
                replace(classpath, present, versions);
            }
        }
        return classpath;
    }

    /** The old entries take the place of the first present one, so that the same entries hide each other's classes. */
    private static void replace(List<Path> classpath, List<Path> present, List<Path> old) {
        for (int at = 0; at < classpath.size(); at++) {
            if (present.contains(classpath.get(at))) {
                classpath.removeAll(present);
                classpath.addAll(at, old);
                return;
            }
        }
    }
}
