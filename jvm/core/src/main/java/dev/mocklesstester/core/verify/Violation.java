package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.Wording;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What a compiler or a check says of one source file. */
final class Violation {
    static final int NO_LINE = 0;

    /**
     * What follows a class's name in {@code Foo.java:12}, {@code Foo.java:[12,5]}, {@code Foo.java:[line 12]}, {@code
     * Foo.java:L12} and PMD's {@code Foo$Inner:12}.
     */
    private static final String LINE = "(?:\\$[\\w$]*)?(?:\\.java)?:\\[?(?:lines? |L)?(\\d{1,9})";

    /** The path of the source file, relative to its source root. */
    final Path source;

    final int line;
    final String text;

    private Violation(Path source, int line, String text) {
        this.source = source;
        this.line = line;
        this.text = text;
    }

    /**
     * Reads a tool's output. Where it gives any line, the mentions without one are left out: they are summaries, or name
     * a class that another's error is about.
     */
    static List<Violation> in(String output, Collection<Path> sources) {
        List<Violation> all = new ArrayList<>();
        if (sources.isEmpty()) {
            return all;
        }
        // Try longer paths first, so that a mention of a/Foo/Bar is not taken for one of a/Foo.
        List<Path> longestFirst = new ArrayList<>(sources);
        longestFirst.sort(Comparator.comparing(source -> -source.toString().length()));
        Pattern mention = Pattern.compile(longestFirst.stream()
                .map(Violation::spellingsOf)
                .collect(Collectors.joining("|", "(?<![\\w$])(?:", ")(?!\\w)")));
        // Join lines first, since forbiddenapis gives the place of a violation on a line of its own.
        for (String message : output.replaceAll("\\R(\\[\\w+])?\\s+in ", " in ").split("\\R")) {
            Matcher found = mention.matcher(message);
            if (found.find()) {
                int group = 1;
                while (found.group(group) == null) {
                    group++;
                }
                all.add(of(longestFirst.get(group - 1), message));
            }
        }
        if (all.stream().anyMatch(violation -> violation.line != NO_LINE)) {
            all.removeIf(violation -> violation.line == NO_LINE);
        }
        return all;
    }

    static Violation ofWholeFile(Path source, String text) {
        return new Violation(source, NO_LINE, Wording.excerpt(text));
    }

    static String simpleNameOf(Path source) {
        return source.getFileName().toString().replaceFirst("\\.java$", "");
    }

    private static Violation of(Path source, String message) {
        String name = Pattern.quote(simpleNameOf(source));
        Matcher place = Pattern.compile(name + LINE).matcher(message);
        int line = place.find() ? Integer.parseInt(place.group(1)) : NO_LINE;
        // Cut off the log level and the folder, which is our temporary copy and means nothing to the reader.
        String text = message.replaceFirst("^\\[\\w+] ", "").replaceFirst("^[^(]*[/\\\\](?=" + name + ")", "");
        return new Violation(source, line, Wording.excerpt(text));
    }

    /** Returns a regex group that matches the source's path with either separator, and its qualified class name. */
    private static String spellingsOf(Path source) {
        List<String> parts = new ArrayList<>();
        source.resolveSibling(simpleNameOf(source)).forEach(part -> parts.add(Pattern.quote(part.toString())));
        return "(" + String.join("[./\\\\]", parts) + ")";
    }
}
