package dev.mocklesstester.core.before;

import dev.mocklesstester.core.io.Disk;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.ProviderNotFoundException;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Opens a classpath entry as a tree of files, whether it is a folder or a jar. */
final class Entries {
    private Entries() {}

    static <T> T open(Path entry, Function<Path, T> use) throws IOException {
        if (!Files.isRegularFile(entry)) {
            return use.apply(entry);
        }
        try (FileSystem jar = FileSystems.newFileSystem(entry, (ClassLoader) null)) {
            return use.apply(jar.getPath("/"));
        } catch (ProviderNotFoundException e) {
            throw new IOException("it is not a jar", e);
        }
    }

    static Set<String> classesIn(Path entry) throws IOException {
        return open(entry, root -> Disk.filesBelow(root).stream()
                .map(Entries::nameOf)
                .filter(name -> name.endsWith(".class") && !name.startsWith("META-INF/"))
                .filter(name -> !name.equals("module-info.class"))
                .collect(Collectors.toSet()));
    }

    /** Gives the name under which a class loader knows a file, from its path below the entry. */
    static String nameOf(Path file) {
        return file.toString().replace(File.separatorChar, '/');
    }
}
