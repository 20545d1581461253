package dev.mocklesstester.core.project;

import com.google.gson.annotations.SerializedName;
import dev.mocklesstester.core.BuildTool;
import dev.mocklesstester.core.MocklessException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The test framework that tests are written for. Libraries are given as versions by {@code group:artifact}. */
public enum Framework {
    @SerializedName("junit4")
    JUNIT4,
    @SerializedName("jupiter")
    JUPITER;

    private static final String JUPITER_API = "org.junit.jupiter:junit-jupiter-api";
    private static final String JUPITER_ENGINE = "org.junit.jupiter:junit-jupiter-engine";
    private static final String PLATFORM = "org.junit.platform:junit-platform-";

    /** The newest framework that the project has and that its runner runs. */
    public static Framework choose(Map<String, String> libraries, boolean runnerFindsJupiter, BuildTool tool) {
        boolean jupiter = libraries.containsKey(JUPITER_API);
        if (jupiter && runnerFindsJupiter) {
            return JUPITER;
        }
        if (libraries.getOrDefault("junit:junit", "").startsWith("4.")) {
            return JUNIT4;
        }
        if (jupiter) {
            throw new MocklessException("The project has JUnit Jupiter, but its build would not run Jupiter tests. "
                    + tool.jupiterRunnerAdvice());
        }
        throw new MocklessException("The project has neither JUnit 4 nor JUnit Jupiter to write tests for."
                + " Add this to its build file:\n" + tool.junitDeclaration());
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
