package dev.mocklesstester.core;

import java.util.Collection;
import java.util.stream.Collectors;

/** Counts, durations and lists as they appear in messages. */
public final class Wording {
    private static final int LISTED = 3;

    private Wording() {}

    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : noun.endsWith("s") ? "es" : "s");
    }

    public static String duration(long seconds) {
        return seconds < 90 ? seconds + " s" : Math.round(seconds / 60.0) + " min";
    }

    /** Lists the first few names and counts the rest, as in "a, b, c and 2 more". */
    public static String some(Collection<String> names) {
        String first = names.stream().limit(LISTED).collect(Collectors.joining(", "));
        return names.size() > LISTED ? first + " and " + (names.size() - LISTED) + " more" : first;
    }

    /** Puts another tool's message on one line, and cuts it short if it is long. */
    public static String excerpt(String message) {
        String line = message.strip().replaceAll("\\s+", " ");
        return line.length() > 400 ? line.substring(0, 400) + "..." : line;
    }
}
