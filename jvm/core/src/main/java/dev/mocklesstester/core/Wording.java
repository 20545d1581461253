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

    /** The first few names, and how many more there are. */
    public static String some(Collection<String> names) {
        String first = names.stream().limit(LISTED).collect(Collectors.joining(", "));
        return names.size() > LISTED ? first + " and " + (names.size() - LISTED) + " more" : first;
    }

    /** The start of another tool's message, on one line. */
    public static String excerpt(String message) {
        String line = message.strip().replaceAll("\\s+", " ");
        return line.length() > 400 ? line.substring(0, 400) + "..." : line;
    }
}
