package dev.mocklesstester.core.project;

import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.options.Options;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The values that a build is given from outside its own files: variables, command-line properties and the user's
 * settings. Any of them may be a secret, so this object is never saved.
 */
public final class OutsideValues {
    /** A shorter value must equal a whole setting to match it, since it occurs inside many by chance. */
    private static final int SHORTEST_PART = 4;

    /** Gradle takes a project property from a variable or a system property with such a name. */
    private static final String GRADLE_PREFIX = "^(ORG_GRADLE_PROJECT_|org\\.gradle\\.project\\.|systemProp\\.)";

    /** Matches the properties in which the JVM and the build tools describe themselves. They are no secrets. */
    private static final Pattern OF_THE_PLATFORM =
            Pattern.compile("(?!.*[pP]assword)(java|jdk|sun|os|user|file|native|std\\w+|maven|library|guice)\\..*");

    /** Matches a value in a properties, {@code .env}, YAML or JSON file. */
    private static final Pattern SETTING = Pattern.compile("(?m)[\\w\"]\\h*[=:]\\h*[\"']?([^\\s\"']+)");

    private static final long MOST_SETTINGS_BYTES = 1 << 16;

    private final BuildFiles files;
    private final List<Map.Entry<String, String>> values = new ArrayList<>();

    public OutsideValues(BuildFiles files) {
        this.files = files;
    }

    /** Gives only what this JVM has inherited, for a step that does not have the build's files. */
    public static OutsideValues inherited() {
        return new OutsideValues(new BuildFiles(List.of(), List.of())).addInherited();
    }

    /** Adds the variables and the system properties of the build's own JVM. */
    public OutsideValues addInherited() {
        return add(System.getenv()).add((Map<?, ?>) System.getProperties().clone());
    }

    public OutsideValues add(Map<?, ?> byName) {
        byName.forEach((key, value) -> {
            String name = key.toString().replaceFirst(GRADLE_PREFIX, "");
            if (value != null && !value.toString().isBlank() && !name.startsWith(Options.PREFIX)) {
                values.add(Map.entry(name, value.toString().strip()));
            }
        });
        return this;
    }

    public Secrets secrets() {
        List<Map.Entry<String, String>> candidates = new ArrayList<>(values);
        candidates.removeIf(named -> OF_THE_PLATFORM.matcher(named.getKey()).matches());
        return Secrets.of(candidates, value -> files.contains(value) || isPath(value));
    }

    /**
     * Gives the secrets together with the values in files that git ignores, such as {@code .env}. It looks in the top
     * folders of the build and the module, and below {@code src}.
     */
    public Secrets secretsWithIgnoredFiles(Path module, Path buildRoot) {
        Set<Path> nearby = new TreeSet<>();
        for (Path folder : List.of(module, buildRoot)) {
            Stream.of(Objects.requireNonNullElse(folder.toFile().listFiles(File::isFile), new File[0]))
                    .forEach(file -> nearby.add(file.toPath()));
        }
        Disk.filesBelow(module.resolve("src"))
                .forEach(file -> nearby.add(module.resolve("src").resolve(file)));
        nearby.removeIf(
                file -> file.toString().endsWith(".java") || file.toFile().length() > MOST_SETTINGS_BYTES);
        OutsideValues all = new OutsideValues(files);
        all.values.addAll(values);
        for (Path file : BuildFiles.ignoredAmong(nearby, buildRoot)) {
            SETTING.matcher(Disk.readText(file))
                    .results()
                    .forEach(setting ->
                            all.values.add(Map.entry("a setting in " + file.getFileName(), setting.group(1))));
        }
        return all.secrets();
    }

    /** Whether the build can have made a text from a template and its own files alone. */
    boolean isMadeFrom(String text, String template) {
        String rest = files.withoutKnownPaths(text);
        return files.with(template).hasEveryWordOf(rest)
                && secrets().foundIn(rest).notStatedIn(template).isEmpty();
    }

    /**
     * Whether the build's files state a setting of the test JVM. Both tools hand over settings with their expressions
     * already evaluated, and a script may have encoded a secret or read it from anywhere. So a setting has to be made
     * of the files' own words, and it is not enough that no outside value is found in it.
     */
    boolean isStated(String name, String value) {
        String rest = files.withoutKnownPaths(value);
        if (rest.isBlank() || files.assigns(name, value)) {
            return true;
        }
        return files.hasEveryWordOf(name)
                && files.hasEveryWordOf(rest)
                && values.stream().noneMatch(outside -> mayComeFrom(outside, name, rest));
    }

    private static boolean isPath(String value) {
        File file = new File(value);
        return file.isAbsolute() && file.exists();
    }

    private boolean mayComeFrom(Map.Entry<String, String> outside, String name, String setting) {
        String value = outside.getValue();
        if (value.contains("-D" + name + "=" + setting)) {
            return true;
        }
        boolean isIn = setting.equals(value) || (value.length() >= SHORTEST_PART && setting.contains(value));
        // A value such as "true" is in most build files. It counts as from outside only if they also name the variable
        // or property that has it.
        return isIn
                && !files.assigns(outside.getKey(), value)
                && (!files.contains(value) || files.mentions(outside.getKey()));
    }
}
