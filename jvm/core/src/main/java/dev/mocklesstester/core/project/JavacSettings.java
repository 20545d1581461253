package dev.mocklesstester.core.project;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.io.ClassFiles;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The parts of a build's javac command line that decide whether a test compiles: level, lint and preview flags. */
public final class JavacSettings {
    private static final Pattern KEPT_FLAG = Pattern.compile("-Xlint.*|-Xdoclint.*|-Werror|-nowarn|-deprecation"
            + "|-parameters|--enable-preview|--add-exports=.*ALL-UNNAMED|--add-modules=(java|jdk)\\..*");
    private static final Set<String> RELEASE = Set.of("--release");
    private static final Set<String> SOURCE = Set.of("-source", "--source");
    private static final Set<String> TARGET = Set.of("-target", "--target");
    private static final Pattern LEVEL = Pattern.compile("\"?(?:1\\.)?(\\d+).*");
    private static final int OLDEST_JDK = 11;
    private static final int OLDEST_LEVEL = 8;
    private static final int CLASS_FILE_MAGIC = 0xCAFEBABE;
    private static final int MAJOR_VERSION_ABOVE_LEVEL = 44;

    private final List<String> flags = new ArrayList<>();
    private String release;
    private String source;
    private String target;

    /** Parses javac's arguments. Later ones win over earlier ones, as in javac. */
    public JavacSettings(List<String> commandLine) {
        for (Iterator<String> args = commandLine.iterator(); args.hasNext(); ) {
            String arg = args.next();
            String[] parts = arg.split("=", 2);
            boolean level = RELEASE.contains(parts[0]) || SOURCE.contains(parts[0]) || TARGET.contains(parts[0]);
            boolean valued = level || parts[0].equals("--add-exports") || parts[0].equals("--add-modules");
            String value = parts.length == 2 ? parts[1] : valued && args.hasNext() ? args.next() : "";
            String flag = valued ? parts[0] + "=" + value : arg;
            if (RELEASE.contains(parts[0])) {
                release = value;
            } else if (SOURCE.contains(parts[0])) {
                source = value;
            } else if (TARGET.contains(parts[0])) {
                target = value;
            } else if (KEPT_FLAG.matcher(flag).matches() && !flags.contains(flag)) {
                flags.add(flag);
            }
        }
    }

    /** Sets the level and compiler arguments of a model whose JDK, classes and test sources are known. */
    public void applyTo(ProjectModel project) {
        int jdk = versionOf(project.javaHome);
        String declared = release != null ? release : source != null ? source : String.valueOf(jdk);
        project.release = level(declared);
        if (jdk < OLDEST_JDK) {
            throw new UnsuitableModule("The tests of " + project.name + " run on JDK " + jdk + ", but the search needs "
                    + OLDEST_JDK + " or newer. Use a newer toolchain; the source level can stay at 8.");
        }
        if (project.release < OLDEST_LEVEL) {
            throw new UnsuitableModule("The tests of " + project.name + " are compiled at source level " + declared
                    + ", but generated tests need 8 or newer. Raise the level of the test sources.");
        }
        List<String> args = new ArrayList<>();
        if (release != null) {
            args.addAll(List.of("--release", release));
        } else {
            args.addAll(List.of("-source", declared, "-target", target != null ? target : String.valueOf(jdk)));
        }
        args.addAll(flags);
        project.compilerArgs = args;
        project.release = levelToWriteAt(project);
    }

    /**
     * Returns the Java release to write tests for: the main code's, unless the existing tests already need more. The
     * tests' own setting may be too high, since a build may raise it only on newer JDKs, in a profile.
     */
    private static int levelToWriteAt(ProjectModel project) {
        int main = 0;
        for (Map.Entry<String, Path> file : ClassFiles.in(project.classDirs).entrySet()) {
            // Skip module-info, because a library for Java 8 compiles that one file for Java 9.
            if (!file.getKey().equals("module-info")) {
                main = Math.max(main, levelOf(file.getValue()));
            }
        }
        if (main == 0 || main >= project.release) {
            return project.release;
        }
        // Look only at the first test root, because a profile for newer JDKs may have added the others.
        List<Path> ownRoot = project.testSourceRoots.subList(0, Math.min(1, project.testSourceRoots.size()));
        int needed = Math.max(main, new TestSources(ownRoot).levelShown());
        return Math.min(project.release, Math.max(OLDEST_LEVEL, needed));
    }

    /** Gives the Java release of a class file, or 0 if the file is damaged. The engine reports such files. */
    private static int levelOf(Path classFile) {
        try (DataInputStream in = new DataInputStream(Files.newInputStream(classFile))) {
            boolean isClass = in.readInt() == CLASS_FILE_MAGIC;
            int minorAndMajor = in.readInt();
            return isClass ? (minorAndMajor & 0xFFFF) - MAJOR_VERSION_ABOVE_LEVEL : 0;
        } catch (IOException e) {
            return 0;
        }
    }

    public static int versionOf(Path javaHome) {
        if (javaHome.equals(Path.of(System.getProperty("java.home")))) {
            return Runtime.version().feature();
        }
        try (Reader reader = Files.newBufferedReader(javaHome.resolve("release"))) {
            Properties properties = new Properties();
            properties.load(reader);
            return level(properties.getProperty("JAVA_VERSION", ""));
        } catch (IOException e) {
            throw MocklessException.io("read the version of the JDK at " + javaHome, e);
        }
    }

    private static int level(String version) {
        Matcher level = LEVEL.matcher(version.strip());
        if (!level.matches()) {
            throw new MocklessException(
                    "'" + version + "' is not a Java version. Check the build's compiler settings.");
        }
        return Integer.parseInt(level.group(1));
    }
}
