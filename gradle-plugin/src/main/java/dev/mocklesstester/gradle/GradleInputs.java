package dev.mocklesstester.gradle;

import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.project.BuildFiles;
import dev.mocklesstester.core.project.OutsideValues;
import dev.mocklesstester.core.project.ProjectModel;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Collects a Gradle build's scripts, and the values from outside them, which may be secrets. */
final class GradleInputs {
    private static final String PROPERTIES = "gradle.properties";
    private static final Pattern SCRIPT = Pattern.compile(".*\\.gradle(\\.kts)?|gradle\\.properties");

    /** Matches the path in {@code apply from}, without any leading expression such as {@code $rootDir/}. */
    private static final Pattern APPLIED_SCRIPT =
            Pattern.compile("[\"'](?:\\$[^/\"']*/)?([\\w./-]+\\.gradle(?:\\.kts)?)[\"']");

    /** Where builds keep their shared scripts, version catalogues and convention plugins. */
    private static final List<String> LOGIC_FOLDERS = List.of("gradle", "buildSrc", "build-logic");

    private static final Pattern LOGIC = Pattern.compile(".*\\.(gradle|kts|kt|groovy|java|toml)");
    private static final Set<String> OUTPUT_FOLDERS = Set.of("build", ".gradle");

    private final Path root;
    private final Path userHome;

    GradleInputs(Path root, Path userHome) {
        this.root = root;
        this.userHome = userHome;
    }

    OutsideValues outsideValues(ProjectModel model, Path buildScript) {
        Set<Path> files = new TreeSet<>(Set.of(buildScript));
        addScripts(root, files);
        for (Path folder = model.baseDir; folder != null && folder.startsWith(root); folder = folder.getParent()) {
            addScripts(folder, files);
        }
        LOGIC_FOLDERS.forEach(name -> addLogic(root.resolve(name).toFile(), files));
        List.copyOf(files).forEach(script -> addApplied(script, root, root, files));
        // CI jobs often keep Gradle's user home inside the checkout.
        files.removeIf(file -> file.startsWith(userHome));
        return new OutsideValues(new BuildFiles(BuildFiles.read(files, root), model.knownPaths(root)))
                .addInherited()
                .add(Disk.readProperties(userHome.resolve(PROPERTIES)))
                // The build's own gradle.properties also counts as outside the checkout if git ignores it.
                .add(Disk.readProperties(root.resolve(PROPERTIES)));
    }

    /** Lists a project's script and those of the root, with the scripts that they apply, wherever those lie. */
    static Set<Path> withAppliedScripts(Path root, Path buildScript) {
        Set<Path> files = new TreeSet<>(Set.of(buildScript));
        addScripts(root, files);
        List.copyOf(files).forEach(script -> addApplied(script, root, root.getRoot(), files));
        return files;
    }

    private static void addApplied(Path script, Path root, Path within, Set<Path> files) {
        if (!Files.isRegularFile(script)) {
            return;
        }
        Matcher applied = APPLIED_SCRIPT.matcher(Disk.readText(script));
        while (applied.find()) {
            for (Path folder : List.of(script.getParent(), root)) {
                Path file = folder.resolve(applied.group(1)).normalize();
                if (file.startsWith(within) && files.add(file)) {
                    addApplied(file, root, within, files);
                }
            }
        }
    }

    private static void addScripts(Path folder, Set<Path> files) {
        for (File file : childrenOf(folder.toFile())) {
            if (SCRIPT.matcher(file.getName()).matches()) {
                files.add(file.toPath());
            }
        }
    }

    private static void addLogic(File folder, Set<Path> files) {
        for (File file : childrenOf(folder)) {
            if (LOGIC.matcher(file.getName()).matches() && file.isFile()) {
                files.add(file.toPath());
            } else if (!OUTPUT_FOLDERS.contains(file.getName()) && !Files.isSymbolicLink(file.toPath())) {
                addLogic(file, files);
            }
        }
    }

    private static File[] childrenOf(File folder) {
        return Objects.requireNonNullElse(folder.listFiles(), new File[0]);
    }
}
