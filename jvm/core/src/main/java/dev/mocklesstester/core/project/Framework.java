package dev.mocklesstester.core.project;

import com.google.gson.annotations.SerializedName;
import dev.mocklesstester.core.BuildTool;
import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.io.ClassFiles;
import dev.mocklesstester.core.io.Disk;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The test framework that tests are written for. Libraries are given as versions by {@code group:artifact}. */
public enum Framework {
    @SerializedName("junit4")
    JUNIT4,
    @SerializedName("jupiter")
    JUPITER,

    @SerializedName("testng")
    TESTNG;

    private static final String JUPITER_API = "org.junit.jupiter:junit-jupiter-api";
    private static final String JUPITER_ENGINE = "org.junit.jupiter:junit-jupiter-engine";
    private static final String PLATFORM = "org.junit.platform:junit-platform-";

    /**
     * The newest framework that the project has and that its runner runs. Between JUnit 4 and TestNG, its tests decide.
     *
     * @param runnable those whose tests the build's runner finds
     */
    public static Framework choose(
            Map<String, String> libraries, Set<Framework> runnable, List<Path> testClassDirs, BuildTool tool) {
        boolean jupiter = libraries.containsKey(JUPITER_API);
        boolean junit4 = libraries.getOrDefault("junit:junit", "").startsWith("4.");
        boolean testNg = libraries.containsKey("org.testng:testng");
        if (jupiter && runnable.contains(JUPITER)) {
            return JUPITER;
        }
        junit4 &= runnable.contains(JUNIT4);
        if (testNg && runnable.contains(TESTNG) && (!junit4 || prefersTestNg(testClassDirs))) {
            return TESTNG;
        }
        if (junit4) {
            return JUNIT4;
        }
        if (jupiter) {
            throw new MocklessException("The project has JUnit Jupiter, but its build would not run Jupiter tests. "
                    + tool.jupiterRunnerAdvice());
        }
        if (testNg) {
            throw new MocklessException("The project has TestNG, but its build would not run TestNG tests."
                    + " Add tasks.test { useTestNG() } to the build script.");
        }
        throw new MocklessException("The project has neither JUnit 4, JUnit Jupiter nor TestNG to write tests for."
                + " Add this to its build file:\n" + tool.junitDeclaration());
    }

    private static boolean prefersTestNg(List<Path> testClassDirs) {
        int lead = 0;
        for (Path file : ClassFiles.in(testClassDirs).values()) {
            String bytes = new String(Disk.read(file), StandardCharsets.ISO_8859_1);
            lead += Boolean.compare(
                    bytes.contains("Lorg/testng/annotations/Test;"), bytes.contains("Lorg/junit/Test;"));
        }
        return lead > 0;
    }

    /**
     * What is needed beside the project's libraries to launch its Jupiter tests, as {@code group:artifact:version}. The
     * Platform refuses to start when its parts differ in version. JUnit 4 brings its own runner.
     */
    public static List<String> missingRunnerParts(Map<String, String> libraries) {
        String jupiter = libraries.get(JUPITER_API);
        List<String> missing = new ArrayList<>();
        if (jupiter == null) {
            return missing;
        }
        // Jupiter 5.x.y goes with Platform 1.x.y; from 6 on the two share one version.
        String platform = libraries.getOrDefault(PLATFORM + "commons", jupiter.replaceFirst("^5\\.", "1."));
        for (String part : List.of(PLATFORM + "launcher", PLATFORM + "engine", JUPITER_ENGINE)) {
            if (!libraries.containsKey(part)) {
                missing.add(part + ":" + (part.equals(JUPITER_ENGINE) ? jupiter : platform));
            }
        }
        return missing;
    }
}
