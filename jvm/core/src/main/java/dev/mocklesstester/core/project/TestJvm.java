package dev.mocklesstester.core.project;

import dev.mocklesstester.core.io.Digest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** How the build starts the JVM that runs its tests. */
public final class TestJvm {
    private static final Pattern JACOCO_AGENT = Pattern.compile("-javaagent:[^=]*jacoco[^=/\\\\]*\\.jar(=.*)?");
    /** A shorter API key, such as a local server's "test", is hidden only where it is a whole setting. */
    private static final int SHORTEST_UNIQUE_KEY = 12;

    /** Replaces a value that may be a secret. The engine gives workers a harmless value in its place. */
    private static final String WITHHELD = "withheld";

    private static final int CHECKSUM_DIGITS = 3;

    /** Marks a variable that the engine must not pass on. No real variable can have this value. */
    private static final String REMOVED = "\0";

    private static final Pattern PROPERTY = Pattern.compile("(?s)-D([^=]+)=(.*)");

    /** Matches the other JVM arguments that can carry any text: an agent's options, and a file of further arguments. */
    private static final Pattern FREE_TEXT =
            Pattern.compile("(?s)(?:-javaagent:|-agentlib:|-agentpath:|-XX:Flags|-XX:VMOptionsFile)[^=]*=(.*)");

    /**
     * Matches the properties that keep their real values, because the JDK acts on them. {@code launch/environment.rs}
     * has the same list.
     */
    private static final Pattern JDK_SETTING = Pattern.compile("file\\.encoding|sun\\.jnu\\.encoding|line\\.separator"
            + "|user\\.(language|country|region|script|variant|timezone)"
            + "|java\\.(awt\\.headless|locale\\.providers|library\\.path)");

    public List<String> args = List.of();
    public SortedMap<String, String> systemProperties = new TreeMap<>();
    public SortedMap<String, String> environment = new TreeMap<>();
    public Path workingDir;

    /** Marks the inherited variables that the build keeps from its tests. */
    public void removeVariables(Collection<String> names) {
        names.forEach(name -> environment.putIfAbsent(name, REMOVED));
    }

    /**
     * Gives a short checksum of the settings. It shows when one changes, but has too few bits to confirm a guess at a
     * secret.
     */
    int checksum(Path baseDir) {
        String settings = (args + "" + systemProperties + environment).replace(baseDir.toString(), "");
        return Integer.parseInt(new Digest().add(settings).hex().substring(0, CHECKSUM_DIGITS), 16);
    }

    /** Replaces or drops each value that the build's own files do not state, since it may be a secret. */
    void keepOnlyStated(OutsideValues outside) {
        List<String> kept = new ArrayList<>();
        for (String arg : args) {
            Matcher property = PROPERTY.matcher(arg);
            Matcher freeText = FREE_TEXT.matcher(arg);
            if (property.matches()) {
                kept.add(
                        "-D" + property.group(1) + "=" + statedProperty(property.group(1), property.group(2), outside));
            } else if (!freeText.matches() || outside.isStated("", freeText.group(1))) {
                kept.add(arg);
            }
        }
        args = kept;
        systemProperties.replaceAll((name, value) -> statedProperty(name, value, outside));
        environment.replaceAll(
                (name, value) -> value.equals(REMOVED) || outside.isStated(name, value) ? value : WITHHELD);
    }

    private static String statedProperty(String name, String value, OutsideValues outside) {
        return JDK_SETTING.matcher(name).matches() || outside.isStated(name, value) ? value : WITHHELD;
    }

    /** Hides the model's key in every setting, for a build that passes the key to its own tests. */
    public void withhold(String key) {
        UnaryOperator<String> hide =
                text -> text.equals(key) || key.length() >= SHORTEST_UNIQUE_KEY ? text.replace(key, WITHHELD) : text;
        args = args.stream().map(hide).collect(Collectors.toList());
        systemProperties.replaceAll((name, value) -> hide.apply(value));
        environment.replaceAll((name, value) -> hide.apply(value));
    }

    /** Drops the build's JaCoCo agent. It would clash with ours, and would add our runs to the user's coverage file. */
    public static List<String> withoutJacoco(List<String> args) {
        return args.stream().filter(arg -> !JACOCO_AGENT.matcher(arg).matches()).collect(Collectors.toList());
    }
}
