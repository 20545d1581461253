package dev.mocklesstester.core.project;

import dev.mocklesstester.core.BuildTool;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** The test framework that tests are written for. Libraries are given as versions by {@code group:artifact}. */
public enum Framework {
    JUNIT4,
    JUPITER,
    TESTNG;

    private static final String JUPITER_API = "org.junit.jupiter:junit-jupiter-api";
    private static final String JUPITER_ENGINE = "org.junit.jupiter:junit-jupiter-engine";
    private static final String PLATFORM = "org.junit.platform:junit-platform-";

    /** The order of preference, for a project whose tests do not favour one framework. */
    private static final List<Framework> PREFERENCE = List.of(JUPITER, JUNIT4, TESTNG);

    /** Matches Jupiter 5.0 to 5.2, which lack the launcher API that we run tests with. */
    private static final Pattern TOO_OLD_JUPITER = Pattern.compile("5\\.[0-2](\\D.*)?");

    /**
     * Chooses the framework that most of the project's tests use, among those that it has and that its runner runs.
     * Tests that were generated earlier decide first, because new ones are added to the same files.
     *
     * @param runnable the frameworks whose tests the build's runner finds
     * @throws UnsuitableModule if no framework is both present and runnable
     */
    public static Framework choose(
            Map<String, String> libraries, Set<Framework> runnable, List<Path> testSourceRoots, BuildTool tool) {
        List<Framework> usable = new ArrayList<>(PREFERENCE);
        usable.removeIf(framework -> !runnable.contains(framework) || !framework.isAmong(libraries));
        if (usable.isEmpty()) {
            throw new UnsuitableModule(whyNone(libraries, tool));
        }
        if (usable.size() > 1) {
            TestSources sources = new TestSources(testSourceRoots);
            usable.sort(mostFirst(sources.generatedTests()).thenComparing(mostFirst(sources.handWrittenTests())));
        }
        return usable.get(0);
    }

    /** Gives the frameworks that the JUnit Platform can run with these libraries. */
    public static Set<Framework> onThePlatform(Set<String> libraries) {
        Set<Framework> frameworks = EnumSet.of(JUPITER);
        if (libraries.contains("org.junit.vintage:junit-vintage-engine")) {
            frameworks.add(JUNIT4);
        }
        if (libraries.contains("org.junit.support:testng-engine")) {
            frameworks.add(TESTNG);
        }
        return frameworks;
    }

    private boolean isAmong(Map<String, String> libraries) {
        switch (this) {
            case JUPITER:
                return libraries.containsKey(JUPITER_API)
                        && !TOO_OLD_JUPITER.matcher(libraries.get(JUPITER_API)).matches();
            case JUNIT4:
                return libraries.getOrDefault("junit:junit", "").startsWith("4.");
            default:
                return libraries.containsKey("org.testng:testng");
        }
    }

    private static Comparator<Framework> mostFirst(Map<Framework, Integer> tests) {
        return Comparator.comparing(framework -> -tests.getOrDefault(framework, 0));
    }

    private static String whyNone(Map<String, String> libraries, BuildTool tool) {
        if (JUPITER.isAmong(libraries)) {
            return "The project has JUnit Jupiter, but its build would not run Jupiter tests. "
                    + tool.jupiterRunnerAdvice();
        }
        if (libraries.containsKey(JUPITER_API)) {
            return "The project has JUnit Jupiter " + libraries.get(JUPITER_API) + ", but generated tests need 5.3 or"
                    + " newer. Raise its version.";
        }
        if (TESTNG.isAmong(libraries)) {
            return "The project has TestNG, but its build would not run TestNG tests. "
                    + (tool == BuildTool.MAVEN
                            ? "Remove the provider from Surefire's dependencies."
                            : "Add tasks.test { useTestNG() } to the build script.");
        }
        if (JUNIT4.isAmong(libraries)) {
            return "The project has JUnit 4, but its build would not run JUnit 4 tests. On the JUnit Platform, add"
                    + " org.junit.vintage:junit-vintage-engine to the test dependencies.";
        }
        return "The project has neither JUnit 4, JUnit Jupiter nor TestNG to write tests for."
                + " Add this to its build file:\n" + tool.junitDeclaration();
    }

    /**
     * Lists what the project's libraries lack to launch its Jupiter tests, as {@code group:artifact:version}. The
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
