package dev.mocklesstester.fork.gate.run;

import dev.mocklesstester.fork.load.ClassFile;
import dev.mocklesstester.fork.load.ClassPath;
import dev.mocklesstester.guard.ComparisonCalls;
import dev.mocklesstester.guard.Libraries;
import dev.mocklesstester.guard.Rewriter;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Holds the classes of the test classpath, each read and rewritten once, however many loaders define it. */
final class ClassFiles {
    final ClassPath classPath;
    private final List<Path> classDirs;
    private final Coverage coverage;
    private final Map<String, ClassFile> plain = new ConcurrentHashMap<>();
    private final Map<String, ClassFile> measured = new ConcurrentHashMap<>();
    private final Map<String, ClassFile> recording = new ConcurrentHashMap<>();

    /** Says what the project's classes report as they run. */
    enum Reporting {
        NOTHING,
        COVERAGE,
        COMPARISONS
    }

    ClassFiles(ClassPath classPath, List<Path> classDirs, Coverage coverage) {
        this.classPath = classPath;
        this.classDirs = classDirs;
        this.coverage = coverage;
        classPath.shareLibraries((name, original) -> Rewriter.rewrite(original));
    }

    /** Returns null if there is no such class. */
    ClassFile find(String name, Reporting reporting) throws IOException {
        ClassFile file = find(name, reporting == Reporting.COVERAGE);
        // Only the project's own classes, which are in folders, record their comparisons.
        boolean isInFolder =
                file != null && file.location != null && file.location.getPath().endsWith("/");
        if (reporting != Reporting.COMPARISONS || !isInFolder || Libraries.isTestDatabase(name.replace('.', '/'))) {
            return file;
        }
        return recording.computeIfAbsent(
                name, it -> new ClassFile(ComparisonCalls.weave(file.bytes), file.location, file.manifest));
    }

    private ClassFile find(String name, boolean withCoverage) throws IOException {
        String path = name.replace('.', '/') + ".class";
        boolean measure = withCoverage && classDirs.stream().anyMatch(dir -> Files.isRegularFile(dir.resolve(path)));
        Map<String, ClassFile> cache = measure ? measured : plain;
        ClassFile known = cache.get(name);
        if (known != null) {
            return known;
        }
        URL url = classPath.locate(name);
        if (url == null) {
            return null;
        }
        byte[] original = classPath.read(name);
        byte[] bytes = Rewriter.rewrite(measure ? coverage.instrument(name, original) : original);
        URLConnection connection = url.openConnection();
        ClassFile file;
        if (connection instanceof JarURLConnection) {
            JarURLConnection jar = (JarURLConnection) connection;
            file = new ClassFile(bytes, jar.getJarFileURL(), jar.getManifest());
        } else {
            file = new ClassFile(bytes, folderOf(url), null);
        }
        cache.put(name, file);
        return file;
    }

    private URL folderOf(URL classFile) {
        for (URL entry : classPath.getURLs()) {
            if (classFile.getPath().startsWith(entry.getPath())) {
                return entry;
            }
        }
        return null;
    }
}
