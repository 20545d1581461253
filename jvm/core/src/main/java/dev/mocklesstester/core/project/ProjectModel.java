package dev.mocklesstester.core.project;

import java.nio.file.Path;
import java.util.List;

/**
 * One module of the user's build, as plain data with absolute paths. It is the wire form of {@code ProjectModel} in
 * {@code native/engine/src/request.rs}, which describes the fields and refuses unknown ones.
 */
public final class ProjectModel {
    public String name;
    public Path baseDir;
    public List<Path> sourceRoots = List.of();
    public List<Path> generatedSourceRoots = List.of();
    public List<Path> testSourceRoots = List.of();
    public List<Path> classDirs = List.of();
    public List<Path> testClassDirs = List.of();
    public List<Path> testCompileClasspath = List.of();
    public List<Path> testRuntimeClasspath = List.of();
    public List<Path> dependencySources = List.of();
    public String encoding;
    public int release;
    public List<String> compilerArgs = List.of();
    public Path javaHome;
    public TestJvm testJvm = new TestJvm();
    public Framework framework;
    public List<Path> runnerClasspath = List.of();
}
