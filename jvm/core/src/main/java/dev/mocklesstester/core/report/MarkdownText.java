package dev.mocklesstester.core.report;

import dev.mocklesstester.core.Wording;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps the user's text from becoming markup, a link or a mention. Only a code span stops all three. */
public final class MarkdownText {
    private static final Pattern PLAIN_WORD = Pattern.compile("\\(?[\\p{L}\\p{N}]+(['-][\\p{L}\\p{N}]+)*%?\\)?[,.;:]?");
    private static final Pattern ENDING = Pattern.compile("[,.;:]$");

    private MarkdownText() {}

    public static String code(String text) {
        String line = Wording.excerpt(text.replaceAll("\\p{Cntrl}", " "));
        String fence = "`";
        while (line.contains(fence)) {
            fence += "`";
        }
        String margin = line.isEmpty() || line.startsWith("`") || line.endsWith("`") ? " " : "";
        return fence + margin + line + margin + fence;
    }

    /** Makes a sentence safe for the middle of a line, by putting each word that is not plain into a code span. */
    public static String prose(String text) {
        return Stream.of(Wording.excerpt(text).split(" "))
                .map(MarkdownText::word)
                .collect(Collectors.joining(" "));
    }

    /** Makes a next step safe for an item of a list. What follows a blank line in it is Java to paste. */
    static String step(String text) {
        String[] parts = text.split("\n\n", 2);
        if (parts.length == 1) {
            return prose(text);
        }
        // No line of the Java can end the block, since it gets no backtick.
        String java = parts[1].replace('`', '\'')
                .lines()
                .map(line -> ("  " + line).stripTrailing())
                .collect(Collectors.joining("\n"));
        return prose(parts[0]) + "\n\n  ```java\n" + java + "\n  ```";
    }

    /**
     * Makes a text safe for a table cell. A bar is escaped, and a backslash before it is moved away so that it cannot
     * cancel the escape.
     */
    static String cell(String text) {
        return code(text.replace("\\|", "\\ |")).replace("|", "\\|");
    }

    private static String word(String word) {
        if (word.isEmpty() || PLAIN_WORD.matcher(word).matches()) {
            return word;
        }
        int end = word.length() > 1 && ENDING.matcher(word).find() ? word.length() - 1 : word.length();
        return code(word.substring(0, end)) + word.substring(end);
    }
}
