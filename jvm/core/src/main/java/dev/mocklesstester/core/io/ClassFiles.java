package dev.mocklesstester.core.io;

import dev.mocklesstester.core.MocklessException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jacoco.core.tools.ExecFileLoader;

/** Finds class files by name, and reads the coverage that JaCoCo recorded for them. */
public final class ClassFiles {
    private static final String SUFFIX = ".class";

    private ClassFiles() {}

    /** The class files in these folders by binary name. As on a classpath, the first folder wins. */
    public static SortedMap<String, Path> in(List<Path> folders) {
        SortedMap<String, Path> classes = new TreeMap<>();
        for (Path folder : folders) {
            for (Path file : Disk.filesBelow(folder)) {
                if (file.toString().endsWith(SUFFIX) && !file.startsWith("META-INF")) {
                    classes.putIfAbsent(nameOf(file), folder.resolve(file));
                }
            }
        }
        return classes;
    }

    /** The binary name of a class file, given relative to its class folder. */
    public static String nameOf(Path file) {
        String path = file.toString();
        return path.substring(0, path.length() - SUFFIX.length()).replace(File.separatorChar, '.');
    }

    public static String fileOf(String binaryName) {
        return binaryName.replace('.', '/') + SUFFIX;
    }

    /** Gives the name of the top-level class, such as {@code a.Outer} for {@code a.Outer$Inner}. */
    public static String topLevel(String binaryName) {
        // A dollar sign that starts the simple name is part of it.
        int nested = binaryName.indexOf('$', binaryName.lastIndexOf('.') + 2);
        return nested < 0 ? binaryName : binaryName.substring(0, nested);
    }

    public static ExecFileLoader coverageIn(Collection<Path> execs) {
        ExecFileLoader data = new ExecFileLoader();
        for (Path exec : execs) {
            try {
                data.load(exec.toFile());
            } catch (IOException e) {
                throw new MocklessException(
                        "Could not read " + exec + ": " + e.getMessage()
                                + " If {option:baselineExec} is set, check that it names a JaCoCo execution file.",
                        e);
            }
        }
        return data;
    }
}
