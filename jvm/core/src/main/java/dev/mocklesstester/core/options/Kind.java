package dev.mocklesstester.core.options;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The values that an option takes, and how they are read from text. */
final class Kind<T> {
    private static final Pattern SIZE = Pattern.compile("(\\d{1,6})\\s*([mg])b?", Pattern.CASE_INSENSITIVE);
    private static final Pattern URL = Pattern.compile("https?://[\\w.:\\[\\]-]+([/?][!-~]*)?");
    private static final Pattern KEY_IN_QUERY = Pattern.compile("(?i)[?&][\\w-]*(key|token)=");
    private static final Pattern HEADER = Pattern.compile("(?i)(?!authorization|[\\w-]*api-key)[\\w-]+\\s*:[ -~]*");
    private static final int SMALLEST_HEAP_MB = 64;

    private final String expected;
    private final Function<String, T> reader;
    private final Predicate<T> valid;
    private boolean mayHoldKey;
    private boolean mayBeBlank;

    private Kind(String expected, Function<String, T> reader, Predicate<T> valid) {
        this.expected = expected;
        this.reader = reader;
        this.valid = valid;
    }

    /** Parses the text, and gives nothing if it is not a value of this kind. */
    Optional<T> read(String text) {
        try {
            return Optional.ofNullable(reader.apply(text.strip())).filter(valid);
        } catch (IllegalArgumentException malformed) {
            return Optional.empty();
        }
    }

    String expected() {
        return expected;
    }

    /** Says why the text is not a valid value, in words that follow the option's name in a sentence. */
    Optional<String> objectionTo(String text) {
        if (read(text).isPresent() || (mayBeBlank && text.isBlank())) {
            return Optional.empty();
        }
        return Optional.of((mayHoldKey ? "" : "is '" + text + "', but ") + "must be " + expected + ".");
    }

    /** Keeps a wrong value out of the log, because it may be a key that was put into the wrong option. */
    Kind<T> unquoted() {
        mayHoldKey = true;
        return this;
    }

    /** Lets a blank value count as unset, so that the command line can undo what the build file says. */
    Kind<T> orBlank() {
        mayBeBlank = true;
        return this;
    }

    static Kind<Boolean> flag() {
        return new Kind<>("true or false", Kind::readFlag, value -> true);
    }

    static Kind<Double> numberFromZero() {
        return new Kind<>("a number, 0 or more", Kind::readNumber, value -> value >= 0 && value < 1e9);
    }

    static Kind<Double> positiveNumber() {
        return new Kind<>("a number above 0", Kind::readNumber, value -> value > 0 && value < 1e9);
    }

    static Kind<Double> number(int min, int max) {
        return new Kind<>(
                "a number from " + min + " to " + max, Kind::readNumber, value -> value >= min && value <= max);
    }

    static Kind<Long> integer(long min, long max) {
        String range = (min == Long.MIN_VALUE ? "" : " from " + min) + (max == Long.MAX_VALUE ? "" : " to " + max);
        return new Kind<>("a whole number" + range, Long::valueOf, value -> value >= min && value <= max);
    }

    static Kind<Integer> megabytes() {
        return new Kind<>(
                "a size in m or g, at least " + SMALLEST_HEAP_MB + "m",
                Kind::readMegabytes,
                value -> value >= SMALLEST_HEAP_MB);
    }

    static Kind<Path> path() {
        return new Kind<>("a path", Path::of, path -> !path.toString().isEmpty());
    }

    static Kind<String> text(String pattern, String expected) {
        return new Kind<>(expected, text -> text, Pattern.compile(pattern).asMatchPredicate());
    }

    static Kind<List<String>> list() {
        return new Kind<>("a comma-separated list", Kind::readList, items -> true);
    }

    static Kind<List<String>> anyOf(String... choices) {
        return new Kind<>("any of " + String.join(", ", choices), Kind::readList, List.of(choices)::containsAll);
    }

    static Kind<String> oneOf(String... choices) {
        return new Kind<>("one of " + String.join(", ", choices), text -> text, List.of(choices)::contains);
    }

    static Kind<String> url() {
        Predicate<String> valid = text ->
                URL.matcher(text).matches() && !KEY_IN_QUERY.matcher(text).find();
        return new Kind<>("an http:// or https:// address without a password or key", text -> text, valid).unquoted();
    }

    static Kind<List<String>> headers() {
        Predicate<List<String>> valid = items -> items.stream().allMatch(HEADER.asMatchPredicate());
        return new Kind<>("a comma-separated list of Name: value, without the key's header", Kind::readList, valid)
                .unquoted();
    }

    private static Boolean readFlag(String text) {
        switch (text.toLowerCase(Locale.ROOT)) {
            case "": // A bare -Pmockless.dryRun arrives as empty text.
            case "true":
                return true;
            case "false":
                return false;
            default:
                return null;
        }
    }

    private static Double readNumber(String text) {
        // Use BigDecimal, because Double.valueOf would accept "NaN", and read "1d" as 1.
        return new BigDecimal(text).doubleValue();
    }

    private static Integer readMegabytes(String text) {
        Matcher size = SIZE.matcher(text);
        if (!size.matches()) {
            return null;
        }
        return Integer.parseInt(size.group(1)) * (size.group(2).equalsIgnoreCase("g") ? 1024 : 1);
    }

    private static List<String> readList(String text) {
        return Arrays.stream(text.split(","))
                .map(String::strip)
                .filter(s -> !s.isEmpty())
                .collect(Collectors.toList());
    }
}
