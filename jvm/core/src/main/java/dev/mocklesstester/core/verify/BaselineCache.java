package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.io.ClassFiles;
import dev.mocklesstester.core.io.Digest;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.project.ProjectModel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Baselines in the state folder, each in a folder that is named by a hash of all that the tests depend on. */
final class BaselineCache {
    private static final String RESULTS = "results.json";
    private static final String EXEC = "jacoco.exec";

    /** Changes with what an entry holds, so that an older one is not found. */
    private static final String CONTENT = "coverage, failures and tests not run";

    private final Job job;
    private final String selectionSettings;
    private final Path module;

    BaselineCache(Job job, String selectionSettings) {
        this.job = job;
        this.selectionSettings = selectionSettings;
        this.module =
                job.stateDir().resolve("baseline").resolve(job.project().name.replaceAll("[^\\w-]", "_"));
    }

    /** The entry that fits the project as it is now. Its execution data goes to {@code exec}. */
    Optional<Entry> find(Path exec) {
        for (Path folder : folders()) {
            Optional<Entry> found = read(folder).filter(entry -> folder.endsWith(key(entry.added)));
            if (found.isPresent()) {
                if (found.get().exec.length > 0) {
                    Disk.writeAtomically(exec, found.get().exec);
                }
                return found;
            }
        }
        return Optional.empty();
    }

    /**
     * Replaces all entries but {@code keep}, which may be null. A failure only costs time later, so it is a warning.
     *
     * @return the new entry's folder
     */
    Path store(Entry entry, Path keep) {
        Path place = module.resolve(key(entry.added));
        try {
            if (entry.exec.length > 0) {
                entry.execDigest = Digest.of(entry.exec);
                Disk.writeAtomically(place.resolve(EXEC), entry.exec);
            }
            Json.write(place.resolve(RESULTS), entry);
            folders().stream()
                    .filter(folder -> !folder.equals(place) && !folder.equals(keep))
                    .forEach(Disk::delete);
        } catch (MocklessException e) {
            job.console().warn(e.getMessage() + " The next run measures the existing tests again.");
        }
        return place;
    }

    private List<Path> folders() {
        return Disk.filesBelow(module).stream()
                .filter(file -> file.getNameCount() == 2 && file.endsWith(RESULTS))
                .map(file -> module.resolve(file.getParent()))
                .collect(Collectors.toList());
    }

    private Optional<Entry> read(Path folder) {
        try {
            Entry entry = Json.read(folder.resolve(RESULTS), Entry.class);
            entry.folder = folder;
            entry.exec = Files.exists(folder.resolve(EXEC)) ? Disk.read(folder.resolve(EXEC)) : new byte[0];
            boolean isWhole = entry.execDigest == null || entry.execDigest.equals(Digest.of(entry.exec));
            if (isWhole
                    && entry.secondsByClass != null
                    && entry.added != null
                    && entry.failing != null
                    && entry.notRun != null) {
                return Optional.of(entry);
            }
        } catch (MocklessException unreadable) {
            // As good as damaged.
        }
        job.console().warn(Disk.setAside(folder.resolve(RESULTS)));
        return Optional.empty();
    }

    private String key(SortedSet<String> added) {
        ProjectModel project = job.project();
        String settings = project.javaHome + "\n" + project.testJvm.args + project.testJvm.systemProperties
                + project.testJvm.environment + project.withheldChecksum + selectionSettings;
        // CI restores the state folder into checkouts at other paths.
        Digest digest = new Digest().add(CONTENT).add(settings.replace(project.baseDir.toString(), ""));
        for (Path entry : project.testRuntimeClasspath) {
            digest.addClasspathEntry(
                    entry,
                    file -> !file.toString().endsWith(".class")
                            || !added.contains(ClassFiles.topLevel(ClassFiles.nameOf(file))));
        }
        for (String name : added) {
            Path source = job.outputDir().resolve(name.replace('.', '/') + ".java");
            digest.add(name).add(Files.exists(source) ? Digest.of(Disk.read(source)) : "");
        }
        return digest.hex();
    }

    static final class Entry {
        SortedMap<String, Double> secondsByClass = new TreeMap<>();
        SortedSet<String> failing = new TreeSet<>();
        SortedSet<String> notRun = new TreeSet<>();

        /** Classes that count by their source, as they had been written but not yet compiled. */
        SortedSet<String> added = new TreeSet<>();

        String execDigest;
        transient Path folder;
        transient byte[] exec = new byte[0];
    }
}
