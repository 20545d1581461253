package dev.mocklesstester.core.before;

import dev.mocklesstester.core.BuildTool;
import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.Wording;
import dev.mocklesstester.core.engine.Before;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.options.Option;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The old side that {@code against} names: another version of the module, or of one of its dependencies. */
public final class Against {
    private static final Pattern COORDINATES = Pattern.compile("[\\w.-]+:[\\w.-]+:[\\w.+-]+");

    private final Job job;
    private final TestClasspath now;
    private final String text;

    /** The build tool's repositories. */
    public interface Resolver {
        /**
         * Gives an artifact with all that it needs at run time.
         *
         * @throws MocklessException from {@link Against#unresolved}
         */
        List<Dependency> resolve(String coordinates);
    }

    private Against(Job job, TestClasspath now) {
        this.job = job;
        this.now = now;
        this.text = job.options().get(Option.AGAINST);
    }

    /** Gives nothing if the module has no class in common with what {@code against} names, and no dependency has. */
    public static Optional<Before> find(Job job, TestClasspath now, Resolver resolver) {
        Against against = new Against(job, now);
        if (isCoordinates(against.text)) {
            return against.release(resolver.resolve(against.text)).map(it -> new Before(against.text, it));
        }
        Path file = against.file();
        return against.byClasses(file, List.of()).map(it -> new Before(job.display(file), it));
    }

    public static boolean isCoordinates(String text) {
        return COORDINATES.matcher(text).matches();
    }

    public static MocklessException unresolved(String coordinates, String why) {
        return new MocklessException("{option:against} is '" + coordinates + "', which the build's repositories do not"
                + " give: " + Wording.excerpt(why) + "\nCheck the version, and run once online; or name a jar.");
    }

    private Optional<List<Path>> release(List<Dependency> resolved) {
        String id = text.substring(0, text.lastIndexOf(':'));
        Path jar = Dependency.filesOf(id, resolved).stream()
                .findFirst()
                .orElseThrow(() -> unresolved(text, "it has no jar of its own."));
        List<Dependency> needed = new ArrayList<>(resolved);
        needed.removeIf(it -> it.id.equals(id));
        if (!Dependency.filesOf(id, now.dependencies()).isEmpty()) {
            return Optional.of(now.withDependency(id, jar, needed));
        }
        return byClasses(jar, needed);
    }

    private Optional<List<Path>> byClasses(Path entry, List<Dependency> needed) {
        Set<String> old = oldClasses(entry);
        Set<String> own = classesIn(now.outputs());
        long ownShared = own.stream().filter(old::contains).count();
        // A jar may hold the module's dependencies as well, so the module comes first.
        if (ownShared * 2 > own.size()) {
            return Optional.of(now.withRelease(List.of(entry), needed));
        }
        String nearest = null;
        long most = ownShared;
        for (Dependency dependency : now.dependencies()) {
            Set<String> classes = classesIn(List.of(dependency.file));
            long shared = classes.stream().filter(old::contains).count();
            // A library that merely bundles a few of the same classes is not another version.
            if (shared > most && shared * 2 >= Math.min(classes.size(), old.size())) {
                nearest = dependency.id;
                most = shared;
            }
        }
        if (nearest != null) {
            return Optional.of(now.withDependency(nearest, entry, needed));
        }
        return ownShared == 0 ? Optional.empty() : Optional.of(now.withRelease(List.of(entry), needed));
    }

    /** Looks below the module first, and then below the root, so that one path serves all modules of a build. */
    private Path file() {
        List<Path> places = new ArrayList<>();
        try {
            places.add(job.project().baseDir.resolve(text).normalize());
            places.add(job.buildRoot().resolve(text).normalize());
            if (job.tool() == BuildTool.MAVEN) {
                // Maven may have been started in an aggregator that is not the module's parent.
                places.add(Path.of(text).toAbsolutePath().normalize());
            }
        } catch (InvalidPathException notAPath) {
            // The message below covers this too.
        }
        Path file = places.stream()
                .filter(Files::exists)
                .findFirst()
                .orElseThrow(() -> new MocklessException("{option:against} is '" + text + "', but there is no such"
                        + " file or folder in " + job.project().baseDir + " or at the root of the build. Name a jar,"
                        + " a classes folder or group:artifact:version."));
        if (job.project().classDirs.contains(file)) {
            throw new MocklessException("{option:against} names " + job.display(file) + ", which holds the classes as"
                    + " they are now. Name an older copy of them, or use {option:since=REVISION}.");
        }
        return file;
    }

    private Set<String> oldClasses(Path entry) {
        String problem = "it holds no class";
        try {
            Set<String> classes = Entries.classesIn(entry);
            if (!classes.isEmpty()) {
                return classes;
            }
        } catch (IOException e) {
            problem = "it cannot be read as a jar (" + e.getMessage() + ")";
        }
        throw new MocklessException("{option:against} names " + job.display(entry) + ", but " + problem
                + ". Name a jar or a folder of compiled classes.");
    }

    private static Set<String> classesIn(List<Path> entries) {
        Set<String> classes = new HashSet<>();
        for (Path entry : entries) {
            try {
                classes.addAll(Entries.classesIn(entry));
            } catch (IOException notAJar) {
                // The engine reports an entry that it cannot read.
            }
        }
        return classes;
    }
}
