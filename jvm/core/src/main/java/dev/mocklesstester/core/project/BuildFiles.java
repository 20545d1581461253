package dev.mocklesstester.core.project;

import dev.mocklesstester.core.io.Disk;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The text of the files that describe a build. Anyone with the checkout can read it, so it holds no secret. */
public final class BuildFiles {
    private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{L}\\p{N}]+");

    /** Matches the text between a name and its value in a POM, a Groovy or Kotlin script, or a properties file. */
    private static final String ASSIGNMENT = "(?:</name>\\s*<value>|[\"']\\s+to\\s+[\"']?|[\\s\"'\\]>=:,]+)";

    private static final String VALUE_END = "(?=[\\s\"'<,;)\\]]|$)";

    /** These words count as part of every build file, because Maven and Gradle use such folders by default. */
    private static final String DEFAULT_FOLDERS = "src main test java resources target build classes tmp libs";

    private final String text;
    private final Set<String> words;
    private final List<String> paths;

    /** @param paths the folders and jars that the build works out by itself, and may put into a setting */
    public BuildFiles(Collection<String> texts, Collection<Path> paths) {
        this.text = String.join("\n", texts);
        this.words = wordsOf(text + " " + DEFAULT_FOLDERS).collect(Collectors.toSet());
        this.paths = paths.stream()
                .filter(path -> path.getNameCount() > 0)
                .map(Path::toString)
                .sorted(Comparator.comparing(String::length).reversed())
                .collect(Collectors.toList());
    }

    /** Reads the files that exist, except those that git ignores, since such local files may hold secrets. */
    public static List<String> read(Collection<Path> files, Path buildRoot) {
        List<Path> present = files.stream().filter(Files::isRegularFile).collect(Collectors.toList());
        Set<Path> ignored = ignoredAmong(present, buildRoot);
        List<String> texts = new ArrayList<>();
        for (Path file : present) {
            if (!ignored.contains(file)) {
                texts.add(Disk.readText(file));
            }
        }
        return texts;
    }

    BuildFiles with(String moreText) {
        return new BuildFiles(List.of(text, moreText), List.of());
    }

    /** Whether the files give this very value to this name. */
    boolean assigns(String name, String value) {
        return Pattern.compile(
                        "(?:(?<![\\w.])|-D)" + Pattern.quote(name) + ASSIGNMENT + Pattern.quote(value) + VALUE_END)
                .matcher(text)
                .find();
    }

    boolean contains(String value) {
        return text.contains(value);
    }

    boolean mentions(String name) {
        return text.contains(name)
                && Pattern.compile("(?<!\\w)" + Pattern.quote(name) + "(?!\\w)")
                        .matcher(text)
                        .find();
    }

    /** Whether each word of the value also occurs in the build files. */
    boolean hasEveryWordOf(String value) {
        return wordsOf(value).allMatch(words::contains);
    }

    String withoutKnownPaths(String value) {
        String rest = value;
        for (String path : paths) {
            rest = rest.replace(path, " ");
        }
        return rest;
    }

    private static Stream<String> wordsOf(String text) {
        return BETWEEN_WORDS.splitAsStream(text).filter(word -> !word.isEmpty());
    }

    static Set<Path> ignoredAmong(Collection<Path> files, Path buildRoot) {
        // Pass only paths below the root, because git stops at the first one that is outside its work tree.
        String names = files.stream()
                .filter(file -> file.startsWith(buildRoot))
                .map(file -> file + "\0")
                .collect(Collectors.joining());
        if (names.isEmpty()) {
            return Set.of();
        }
        try {
            // Give git its input in a file. It answers while it reads, so with two pipes both could fill up and block.
            Path input = Files.writeString(Files.createTempFile("mockless-", ".paths"), names);
            try {
                Process git = new ProcessBuilder("git", "check-ignore", "--stdin", "-z")
                        .directory(buildRoot.toFile())
                        .redirectInput(input.toFile())
                        .redirectError(ProcessBuilder.Redirect.DISCARD)
                        .start();
                String answer = new String(git.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
                return Stream.of(answer.split("\0"))
                        .filter(name -> !name.isEmpty())
                        .map(Path::of)
                        .collect(Collectors.toSet());
            } finally {
                input.toFile().delete();
            }
        } catch (IOException noGit) {
            // Git could not be run, so no file counts as ignored.
            return Set.of();
        }
    }
}
