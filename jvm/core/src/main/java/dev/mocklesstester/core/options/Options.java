package dev.mocklesstester.core.options;

import dev.mocklesstester.core.MocklessException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** The options that a user set, all known and valid. */
public final class Options {
    public static final String PREFIX = "mockless.";

    private final TreeMap<String, String> texts;

    private Options(Map<String, String> texts) {
        this.texts = new TreeMap<>(texts);
    }

    /**
     * @param texts values by option name, without {@link #PREFIX}
     * @throws MocklessException that lists every mistake, so that one attempt shows them all
     */
    public static Options parse(Map<String, String> texts) {
        Options options = new Options(texts);
        List<String> mistakes = new ArrayList<>();
        options.texts.forEach((name, text) -> mistakeIn(name, text).ifPresent(mistakes::add));
        if (mistakes.isEmpty()
                && options.get(Option.IGNORE_EXISTING_TESTS)
                && texts.containsKey(Option.BASELINE_EXEC.name())) {
            mistakes.add("{option:ignoreExistingTests} and {option:baselineExec} contradict each other. Remove one.");
        }
        if (!mistakes.isEmpty()) {
            throw new MocklessException(String.join("\n", mistakes));
        }
        return options;
    }

    /** Those of a tool's properties that start with {@link #PREFIX}, without it. */
    public static Map<String, String> fromProperties(Map<?, ?> properties) {
        Map<String, String> texts = new TreeMap<>();
        properties.forEach((key, value) -> {
            if (key.toString().startsWith(PREFIX)) {
                texts.put(key.toString().substring(PREFIX.length()), String.valueOf(value));
            }
        });
        return texts;
    }

    /** The value of an option that has a fixed default. */
    public <T> T get(Option<T> option) {
        return find(option).orElseThrow();
    }

    public <T> Optional<T> find(Option<T> option) {
        return Optional.ofNullable(texts.get(option.name()))
                .or(option::defaultText)
                .flatMap(option.kind()::read);
    }

    private static Optional<String> mistakeIn(String name, String text) {
        Optional<Option<?>> option = Option.named(name);
        if (option.isEmpty()) {
            return Optional.of("There is no option " + PREFIX + name + ". " + suggestionFor(name));
        }
        Kind<?> kind = option.get().kind();
        return kind.read(text).isPresent()
                ? Optional.empty()
                : Optional.of("{option:" + name + "} is '" + text + "', but must be " + kind.expected() + ".");
    }

    private static String suggestionFor(String typed) {
        return Option.all().stream()
                .map(Option::name)
                .filter(name -> distance(typed, name) <= Math.max(2, typed.length() / 3)
                        || (typed.length() > 3 && lower(name).contains(lower(typed))))
                .min(Comparator.comparing(name -> distance(typed, name)))
                .map(name -> "Did you mean {option:" + name + "}?")
                .orElse("The help goal (Gradle: mocklessHelp) lists the options.");
    }

    private static int distance(String one, String other) {
        return LevenshteinDistance.getDefaultInstance().apply(lower(one), lower(other));
    }

    private static String lower(String text) {
        return text.toLowerCase(Locale.ROOT);
    }
}
