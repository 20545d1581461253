package dev.mocklesstester.core.project;

import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** How the build starts the JVM that runs its tests. */
public final class TestJvm {
    private static final Pattern JACOCO_AGENT = Pattern.compile("-javaagent:[^=]*jacoco[^=/\\\\]*\\.jar(=.*)?");
    /** Local servers are given keys such as "test", which other settings hold by chance. */
    private static final int SHORTEST_UNIQUE_KEY = 12;

    public List<String> args = List.of();
    public SortedMap<String, String> systemProperties = new TreeMap<>();
    public SortedMap<String, String> environment = new TreeMap<>();
    public Path workingDir;

    /** For a build that hands the model's key to its own tests. */
    public void withhold(String key) {
        UnaryOperator<String> hide =
                text -> text.equals(key) || key.length() >= SHORTEST_UNIQUE_KEY ? text.replace(key, "withheld") : text;
        args = args.stream().map(hide).collect(Collectors.toList());
        systemProperties.replaceAll((name, value) -> hide.apply(value));
        environment.replaceAll((name, value) -> hide.apply(value));
    }

    /** A second JaCoCo agent would stop the JVM, and the user's would add our runs to their coverage file. */
    public static List<String> withoutJacoco(List<String> args) {
        return args.stream().filter(arg -> !JACOCO_AGENT.matcher(arg).matches()).collect(Collectors.toList());
    }
}
