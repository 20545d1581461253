package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.io.ClassFiles;
import dev.mocklesstester.core.io.Digest;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.io.Store;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.project.ProjectModel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Baselines in the state folder, each in a folder that is named by a hash of all that the tests depend on. */
final class BaselineCache {
    private static final Store<Entry> STORE = Store.ofCache("baseline", 2, Entry.class);
    private static final String RESULTS = "results.baseline";

    private final Job job;
    private final String selectionSettings;
    private final Path module;

    BaselineCache(Job job, String selectionSettings) {
        this.job = job;
        this.selectionSettings = selectionSettings;
        this.module = job.stateDir().resolve("baseline").resolve(job.moduleId());
    }

    /** Finds the entry that fits the project as it is now, and writes its execution data to {@code exec}. */
    Optional<Entry> find(Path exec) {
        for (Path folder : folders()) {
            Entry entry =
                    STORE.load(folder.resolve(RESULTS), job.console()::warn).orElse(null);
            if (entry != null && folder.endsWith(key(entry.added))) {
                entry.folder = folder;
                if (!entry.exec.isEmpty()) {
                    Disk.writeAtomically(exec, Base64.getDecoder().decode(entry.exec));
                }
                return Optional.of(entry);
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
            STORE.save(place.resolve(RESULTS), entry);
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

    private String key(SortedSet<String> added) {
        ProjectModel project = job.project();
        String settings = project.javaHome + "\n" + project.testJvm.args + project.testJvm.systemProperties
                + project.testJvm.environment + project.withheldChecksum + selectionSettings;
        // Leave the checkout's path out of the key, because CI restores the state folder into checkouts at other paths.
        Digest digest = new Digest().add(settings.replace(project.baseDir.toString(), ""));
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

        /** The generated classes that the build had not compiled yet. {@link #key} hashes their sources instead. */
        SortedSet<String> added = new TreeSet<>();

        /** JaCoCo's execution data in Base64. It is empty if the tests recorded none. */
        private String exec = "";

        transient Path folder;

        void setExec(byte[] bytes) {
            exec = Base64.getEncoder().encodeToString(bytes);
        }
    }
}
