package dev.mocklesstester.core.before;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.Wording;
import dev.mocklesstester.core.io.Digest;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.io.Store;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.project.OutsideValues;
import dev.mocklesstester.core.project.Secrets;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What is kept of an old revision once its own build has compiled it: the classpath of each module. */
final class BuiltRevision {
    private static final Store<BuiltRevision> STORE = Store.ofCache("old-revision", 1, BuiltRevision.class);
    private static final String INDEX = "index";
    private static final int REVISIONS_KEPT = 3;
    private static final int KEY_LENGTH = 16;
    private static final int LINES_QUOTED = 10;
    private static final Pattern ERROR_LINE = Pattern.compile("\\[(ERROR|FATAL)]\\s*(?!COMPILATION ERROR)(\\S.*)");

    final List<MainClasspath> modules = new ArrayList<>();
    final List<FilledResource> resources = new ArrayList<>();

    /** Builds the revision, unless another module or an earlier run has done so with the same settings. */
    static BuiltRevision of(Job job, Revision revision, OldBuild build) {
        Path home = build.work().oldRevisions();
        // An interned string is the one lock that modules share even if they load the plugin in different loaders.
        synchronized (home.toString().intern()) {
            SortedSet<Path> borrowed = Checkout.borrowed(revision, build.files());
            Digest digest = new Digest()
                    .add(revision.commit)
                    .add(build.settings())
                    .add(home + " " + System.getProperty("java.home") + " " + Runtime.version());
            borrowed.forEach(file -> digest.add(file + " " + file.toFile().length() + " " + stampOf(file)));
            String key = digest.hex().substring(0, KEY_LENGTH);
            for (Path folder : newestFirst(home)) {
                if (folder.getFileName().toString().startsWith(key)) {
                    Optional<BuiltRevision> kept = STORE.load(folder.resolve(INDEX), job.console()::warn);
                    if (kept.isPresent() && kept.get().isWhole()) {
                        return kept.get();
                    }
                }
            }
            newestFirst(home).stream().skip(REVISIONS_KEPT - 1).forEach(Disk::delete);
            // The folder is new each time, since a Gradle daemon remembers the files that it has seen.
            Path folder = home.resolve(key + "-" + Long.toHexString(System.currentTimeMillis()));
            return build(job, revision, build, borrowed, folder);
        }
    }

    /** A small file counts by its content, since a tool may write the same text to it in each run. */
    private static Object stampOf(Path file) {
        return file.toFile().length() < 1 << 16
                ? Digest.of(Disk.read(file))
                : file.toFile().lastModified();
    }

    private static BuiltRevision build(Job job, Revision revision, OldBuild build, Set<Path> borrowed, Path folder) {
        job.console().info("Building " + revision.label + " in " + job.display(folder.getParent()));
        Path scratch = folder.resolve("scratch");
        try {
            Checkout checkout = Checkout.of(revision, borrowed, scratch.resolve("checkout"));
            Path listings = Disk.emptyFolder(scratch.resolve("listings"));
            Optional<String> failure = build.run(checkout, listings);
            if (failure.isPresent()) {
                String output = failure.get().replace(checkout.copyOf(revision.top) + File.separator, "");
                // A word in the paths of the build files, such as the tool's name, is no secret.
                Secrets secrets = job.project()
                        .outside()
                        .secrets()
                        .notStatedIn(build.files().toString());
                throw notBuilt(job, revision, secrets.hideIn(output), folder.resolve("build.log"));
            }
            BuiltRevision built = new BuiltRevision();
            built.keep(listings, checkout, folder, job.project().outside());
            STORE.save(folder.resolve(INDEX), built);
            return built;
        } finally {
            // The checkout holds files that git ignores, and CI may upload the work folder.
            Disk.delete(scratch);
        }
    }

    /** Copies the entries that lie in the checkout to the folder. */
    private void keep(Path listings, Checkout checkout, Path folder, OutsideValues outside) {
        List<MainClasspath> listed = Disk.filesBelow(listings).stream()
                .map(file -> Json.read(listings.resolve(file), MainClasspath.class))
                .collect(Collectors.toList());
        List<Path> inside = listed.stream()
                .flatMap(module -> module.entries().stream())
                .filter(entry -> entry.startsWith(checkout.root()) && Files.exists(entry))
                .distinct()
                .collect(Collectors.toList());
        List<Path> made = new ArrayList<>(inside);
        made.removeIf(checkout.files()::contains);
        resources.addAll(FilledResource.takeFrom(made, checkout, outside));
        Map<Path, Path> places = new HashMap<>();
        for (Path entry : inside) {
            Path place = folder.resolve(places.size() + "/" + entry.getFileName());
            places.put(entry, place);
            if (Files.isDirectory(entry)) {
                Disk.emptyFolder(place);
                Disk.filesBelow(entry).forEach(file -> Disk.copy(entry.resolve(file), place.resolve(file)));
            } else {
                Disk.copy(entry, place);
            }
        }
        for (MainClasspath module : listed) {
            if (!module.outputs.stream().allMatch(output -> output.startsWith(checkout.root()))) {
                throw writesOutside(module.name);
            }
            module.baseDir = checkout.originalOf(module.baseDir);
            modules.add(module.moved(entry -> places.getOrDefault(entry, entry)));
        }
    }

    static MocklessException writesOutside(String module) {
        return new MocklessException("The build of " + module + " writes its classes to a folder that does not move"
                + " with the checkout, so an old revision cannot be built beside this one. Run a clean build, and"
                + " compare with a jar of the old revision: {option:against=JAR}.");
    }

    private static MocklessException notBuilt(Job job, Revision revision, String shown, Path log) {
        Disk.writeText(log, shown);
        List<String> errors = shown.lines()
                .map(ERROR_LINE::matcher)
                .filter(Matcher::matches)
                .map(line -> line.group(2))
                .takeWhile(line -> !line.startsWith("-> [Help"))
                .collect(Collectors.toList());
        String quoted = (errors.isEmpty() ? shown.lines() : errors.stream())
                .filter(line -> !line.isBlank())
                .distinct()
                .limit(LINES_QUOTED)
                .map(line -> "  " + Wording.excerpt(line) + "\n")
                .collect(Collectors.joining());
        return new MocklessException("The old side, " + revision.label + ", does not compile:\n" + quoted
                + "The output of its build is in " + job.display(log) + ". Give {option:since} a revision that"
                + " builds here, or compare with a jar: {option:against=JAR}.");
    }

    private boolean isWhole() {
        return modules.stream().flatMap(module -> module.entries().stream()).allMatch(Files::exists);
    }

    private static List<Path> newestFirst(Path home) {
        return Stream.of(Objects.requireNonNullElse(home.toFile().listFiles(), new File[0]))
                .sorted(Comparator.comparing(File::lastModified).reversed())
                .map(File::toPath)
                .collect(Collectors.toList());
    }
}
