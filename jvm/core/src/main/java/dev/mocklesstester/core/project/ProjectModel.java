package dev.mocklesstester.core.project;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * One module of the user's build, as plain data with absolute paths. It is the wire form of {@code ProjectModel} in
 * {@code native/project}, which describes the fields and refuses unknown ones.
 */
public final class ProjectModel {
    public String name;
    public Path baseDir;
    public List<Path> sourceRoots = List.of();
    public List<Path> generatedSourceRoots = List.of();
    public List<Path> testSourceRoots = List.of();
    public List<Path> otherSourceRoots = List.of();
    public List<Path> otherTestSourceRoots = List.of();
    public List<Path> classDirs = List.of();
    public List<Path> testClassDirs = List.of();
    public List<Path> testResourceDirs = List.of();
    public List<Path> testCompileClasspath = List.of();
    public List<Path> testRuntimeClasspath = List.of();
    public List<Path> dependencySources = List.of();
    public String encoding;
    public int release;
    public List<String> compilerArgs = List.of();
    public Path javaHome;
    public TestJvm testJvm = new TestJvm();
    public Framework framework = Framework.JUPITER;
    public List<Path> runnerClasspath = List.of();
    public SortedMap<String, String> withheldResources = new TreeMap<>();
    public int withheldChecksum;

    private transient OutsideValues outside;

    /** Removes the values that the build's own files do not state. Call it once the classpath and test JVM are set. */
    public void withhold(OutsideValues values, Path buildRoot) {
        outside = values;
        withheldChecksum = testJvm.checksum(baseDir);
        testJvm.keepOnlyStated(values);
        withheldResources = FilteredResources.in(testRuntimeClasspath, buildRoot, values);
    }

    /** Gives the outside values. They are never saved, so a model that was read from a file has only this JVM's. */
    public OutsideValues outside() {
        return outside != null ? outside : OutsideValues.inherited();
    }

    /** The paths that a build may put into a setting without stating them. */
    public List<Path> knownPaths(Path buildRoot) {
        List<Path> paths = new ArrayList<>(List.of(buildRoot, baseDir, javaHome));
        paths.addAll(testRuntimeClasspath);
        return paths;
    }

    /**
     * Takes output folders that do not exist off the classpaths. A module without resources or tests has none for them,
     * and the engine would warn of a missing entry.
     */
    public void dropUnwrittenOutputs(Path buildDir) {
        testCompileClasspath = written(testCompileClasspath, buildDir);
        testRuntimeClasspath = written(testRuntimeClasspath, buildDir);
    }

    private static List<Path> written(List<Path> classpath, Path buildDir) {
        return classpath.stream()
                .filter(entry -> !entry.startsWith(buildDir) || Files.exists(entry))
                .collect(Collectors.toList());
    }
}
