package dev.mocklesstester.it;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Finds the JDKs of the version matrix. */
final class Jdks {
    /** Where {@code scripts/get-test-tools} puts what a machine lacks. */
    static final Path TOOLS = Path.of("../.tools").toAbsolutePath().normalize();

    private Jdks() {}

    /** The one that {@code JAVA_HOME_<version>} names, or else one beside the running JDK or in {@code .tools}. */
    static Path version(int version) throws IOException {
        String variable = "JAVA_HOME_" + version;
        if (System.getenv(variable) != null) {
            return Path.of(System.getenv(variable));
        }
        Path fetched = TOOLS.resolve("jdk-" + version + "/lib/jvm");
        if (Files.isDirectory(fetched)) {
            return fetched;
        }
        Path folder = Path.of(System.getProperty("java.home")).getParent();
        Pattern wanted = Pattern.compile("JAVA_VERSION=\"" + version + "\\b");
        try (DirectoryStream<Path> homes = Files.newDirectoryStream(folder)) {
            for (Path home : homes) {
                Path release = home.resolve("release");
                if (Files.isExecutable(home.resolve("bin/javac"))
                        && Files.isRegularFile(release)
                        && wanted.matcher(Files.readString(release)).find()) {
                    return home;
                }
            }
        }
        throw new AssertionError("There is no JDK " + version + " in " + folder + ". Install one, and set " + variable);
    }
}
