package dev.mocklesstester.core.project;

import dev.mocklesstester.core.io.Disk;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the resources into which the build has put a value that its own files do not state. */
public final class FilteredResources {
    /** Larger resources are not examined, because builds fill values into settings files and not into data files. */
    private static final long MOST_BYTES = 1 << 20;

    private static final List<String> BUILD_FILES = List.of("pom.xml", "build.gradle", "build.gradle.kts");

    private FilteredResources() {}

    /** Maps the path of each such file in the build's output folders to its name as a resource. */
    public static SortedMap<String, String> in(List<Path> classpath, Path buildRoot, OutsideValues outside) {
        SortedMap<String, String> found = new TreeMap<>();
        Secrets secrets = outside.secrets();
        for (Path folder : outputFolders(classpath, buildRoot)) {
            Path module = moduleOf(folder, buildRoot);
            List<Path> sourceFolders = children(module.resolve("src"))
                    .flatMap(FilteredResources::children)
                    .collect(Collectors.toList());
            String buildFiles = String.join("\n", texts(BUILD_FILES.stream().map(module::resolve)));
            for (Path name : Disk.filesBelow(folder)) {
                Path file = folder.resolve(name);
                if (name.toString().endsWith(".class") || file.toFile().length() > MOST_BYTES) {
                    continue;
                }
                String output = Disk.readText(file);
                List<String> sources = texts(sourceFolders.stream().map(it -> it.resolve(name)));
                boolean isFromOutside;
                if (sources.isEmpty()) {
                    // A plugin made this file, so there is no source to compare. Search it for known secrets.
                    isFromOutside =
                            !secrets.foundIn(output).notStatedIn(buildFiles).isEmpty();
                } else {
                    isFromOutside = !sources.contains(output)
                            && !outside.isMadeFrom(output, String.join("\n", sources) + "\n" + buildFiles);
                }
                if (isFromOutside) {
                    found.put(file.toString(), name.toString().replace(File.separatorChar, '/'));
                }
            }
        }
        return found;
    }

    /** Lists the build's own output folders. For a module that comes as a jar, these are the folders beside it. */
    private static List<Path> outputFolders(List<Path> classpath, Path buildRoot) {
        List<Path> folders = new ArrayList<>();
        for (Path entry : classpath) {
            if (entry.startsWith(buildRoot)) {
                folders.add(entry);
                if (entry.toString().endsWith(".jar")) {
                    folders.add(entry.resolveSibling("classes"));
                    folders.add(entry.resolveSibling("../resources/main").normalize());
                }
            }
        }
        return folders.stream().filter(Files::isDirectory).distinct().collect(Collectors.toList());
    }

    private static Path moduleOf(Path output, Path buildRoot) {
        Path folder = output;
        while (!folder.equals(buildRoot) && folder.startsWith(buildRoot) && !Files.isDirectory(folder.resolve("src"))) {
            folder = folder.getParent();
        }
        return folder;
    }

    private static Stream<Path> children(Path folder) {
        return Stream.of(Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0]))
                .map(File::toPath);
    }

    private static List<String> texts(Stream<Path> files) {
        return files.filter(Files::isRegularFile).map(Disk::readText).collect(Collectors.toList());
    }
}
