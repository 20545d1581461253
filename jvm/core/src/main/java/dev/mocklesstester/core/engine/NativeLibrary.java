package dev.mocklesstester.core.engine;

import dev.mocklesstester.core.MocklessException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Loads the engine, once for each class loader that holds the plugin. */
final class NativeLibrary {
    private static final String FILE_NAME = System.mapLibraryName("mockless_jni");
    private static final String COPY_PREFIX = "mocklesstester-";

    private static boolean loaded;

    private NativeLibrary() {}

    /** @param folders where to unpack the library, in order of preference, since one may be mounted no-exec */
    static synchronized void load(Optional<Path> override, List<Path> folders) {
        if (loaded) {
            return;
        }
        if (override.isPresent()) {
            loadInPlace(override.get());
        } else {
            loadCopy(bundled(Platform.current()), folders);
        }
        loaded = true;
    }

    static URL bundled(String target) {
        URL library = NativeLibrary.class.getResource("/dev/mocklesstester/natives/" + target + "/" + FILE_NAME);
        if (library == null) {
            throw new MocklessException("This build of MocklessTester has no engine for " + target
                    + ". In its source folder, on this platform, run 'cargo build --release -p mockless-jni' and pass"
                    + " {option:nativeLibrary=SOURCE/target/release/" + FILE_NAME + "}.");
        }
        return library;
    }

    private static void loadInPlace(Path library) {
        try {
            link(library);
        } catch (UnsatisfiedLinkError e) {
            throw new MocklessException(
                    "Could not load the engine: " + e.getMessage() + ". Check {option:nativeLibrary}; in a Gradle"
                            + " daemon that has loaded the file before, run 'gradle --stop' first.",
                    e);
        }
    }

    private static void loadCopy(URL library, List<Path> folders) {
        List<String> failures = new ArrayList<>();
        for (Path folder : folders) {
            // A JVM binds a library file to one class loader, and a daemon loads the plugin in many.
            Path copy = folder.resolve(COPY_PREFIX + UUID.randomUUID() + "-" + FILE_NAME);
            try (InputStream content = library.openStream()) {
                Files.createDirectories(folder);
                Files.copy(content, copy);
                link(copy);
                return;
            } catch (IOException | UnsatisfiedLinkError e) {
                failures.add(folder + ": " + e);
            } finally {
                if (!copy.toFile().delete()) {
                    deleteEarlierCopies(folder);
                }
            }
        }
        throw new MocklessException("Could not load the engine from any of these folders:\n  "
                + String.join("\n  ", failures) + "\nIf they are mounted no-exec, take " + FILE_NAME
                + " from the mocklesstester-core jar, put it elsewhere and pass {option:nativeLibrary=PATH}.");
    }

    /** Windows cannot delete a loaded library, so each run clears away those of JVMs that have ended. */
    private static void deleteEarlierCopies(Path folder) {
        long cutoff = Instant.now().minus(Duration.ofHours(1)).toEpochMilli();
        try (DirectoryStream<Path> copies = Files.newDirectoryStream(folder, COPY_PREFIX + "*-" + FILE_NAME)) {
            for (Path copy : copies) {
                if (copy.toFile().lastModified() < cutoff) {
                    copy.toFile().delete();
                }
            }
        } catch (IOException unreadable) {
            // A folder that cannot be read holds no copy of ours to delete.
        }
    }

    @SuppressWarnings("restricted") // From JDK 24; docs/configuration.md names the flag that allows it.
    private static void link(Path library) {
        System.load(library.toAbsolutePath().toString());
    }
}
