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
        if (mistakes.isEmpty()) {
            mistakes.addAll(ModelRules.mistakesIn(options));
            options.find(Option.SHARD).flatMap(Options::mistakeInShard).ifPresent(mistakes::add);
        }
        if (!mistakes.isEmpty()) {
            throw new MocklessException(String.join("\n", mistakes));
        }
        if (options.find(Option.SHARD).isPresent()) {
            // A shard always makes a dry run, because only aggregate verifies the tests of all shards together.
            options.texts.put(Option.DRY_RUN.name(), "true");
        }
        return options;
    }

    /** Picks the build tool's properties that start with {@link #PREFIX}, and takes the prefix off their names. */
    public static Map<String, String> fromProperties(Map<?, ?> properties) {
        Map<String, String> texts = new TreeMap<>();
        properties.forEach((key, value) -> {
            if (key.toString().startsWith(PREFIX)) {
                texts.put(key.toString().substring(PREFIX.length()), String.valueOf(value));
            }
        });
        return texts;
    }

    /** Returns the value of an option that is set or has a fixed default, and throws for any other. */
    public <T> T get(Option<T> option) {
        return find(option).orElseThrow();
    }

    public <T> Optional<T> find(Option<T> option) {
        return Optional.ofNullable(texts.get(option.name()))
                .or(option::defaultText)
                .flatMap(option.kind()::read);
    }

    /** Whether the user has given the option a value. */
    public boolean isSet(Option<?> option) {
        return texts.containsKey(option.name());
    }

    /** Reads one flag from texts that have not been checked yet. A wrong value counts as false. */
    public static boolean isOn(Map<String, String> texts, Option<Boolean> flag) {
        return new Options(texts).find(flag).orElse(false);
    }

    /** Gives {@code search}, {@code llm} or {@code hybrid}. The default is hybrid once a model is configured. */
    public String engine() {
        return find(Option.ENGINE).orElse(find(Option.PROVIDER).isPresent() ? "hybrid" : "search");
    }

    public boolean usesModel() {
        return !engine().equals("search");
    }

    private static Optional<String> mistakeIn(String name, String text) {
        Optional<Option<?>> option = Option.named(name);
        if (option.isEmpty()) {
            return Optional.of("There is no option " + PREFIX + name + ". " + suggestionFor(name));
        }
        return option.get().kind().objectionTo(text).map(objection -> "{option:" + name + "} " + objection);
    }

    private static Optional<String> mistakeInShard(String shard) {
        String[] parts = shard.split("/");
        return Integer.parseInt(parts[0]) <= Integer.parseInt(parts[1])
                ? Optional.empty()
                : Optional.of("{option:shard} is '" + shard + "', but shards are counted from 1 to " + parts[1] + ".");
    }

    private static String suggestionFor(String typed) {
        if (lower(typed).matches("(llm\\.)?(api)?key")) {
            return "The key is never an option: put it into a variable, and name that in {option:llm.apiKeyEnv}.";
        }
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
