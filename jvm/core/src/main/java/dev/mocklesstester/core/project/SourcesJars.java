package dev.mocklesstester.core.project;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Finds the sources of dependencies that have been downloaded already, as an IDE does. */
public final class SourcesJars {
    private SourcesJars() {}

    public static List<Path> beside(List<Path> classpath) {
        List<Path> found = new ArrayList<>();
        for (Path jar : classpath) {
            String name = String.valueOf(jar.getFileName());
            if (name.endsWith(".jar")) {
                foldersFor(jar).stream()
                        .map(folder -> folder.resolve(name.replaceFirst("\\.jar$", "-sources.jar")))
                        .filter(Files::isRegularFile)
                        .findFirst()
                        .ifPresent(found::add);
            }
        }
        return found;
    }

    /**
     * Gives the folders in which a jar's sources may lie. Maven keeps a version's files in one folder, and Gradle gives
     * each file a folder that is named for its SHA-1.
     */
    private static List<Path> foldersFor(Path jar) {
        File own = jar.toAbsolutePath().getParent().toFile();
        File[] siblings = own.getName().matches("\\p{XDigit}{32,40}")
                ? own.getParentFile().listFiles()
                : null;
        List<Path> folders = new ArrayList<>();
        for (File folder : siblings == null ? new File[] {own} : siblings) {
            folders.add(folder.toPath());
        }
        return folders;
    }
}
