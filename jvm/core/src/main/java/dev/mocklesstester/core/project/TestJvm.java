package dev.mocklesstester.core.project;

import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** How the build starts the JVM that runs its tests. */
public final class TestJvm {
    private static final Pattern JACOCO_AGENT = Pattern.compile("-javaagent:[^=]*jacoco[^=/\\\\]*\\.jar(=.*)?");

    public List<String> args = List.of();
    public SortedMap<String, String> systemProperties = new TreeMap<>();
    public SortedMap<String, String> environment = new TreeMap<>();
    public Path workingDir;

    /** A second JaCoCo agent would stop the JVM, and the user's would add our runs to their coverage file. */
    public static List<String> withoutJacoco(List<String> args) {
        return args.stream().filter(arg -> !JACOCO_AGENT.matcher(arg).matches()).collect(Collectors.toList());
    }
}
