package dev.mocklesstester.fork.snapshot;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds what {@link Object#toString} leaves in a text. Repeating a run does not always show it: two hashes mostly have
 * the same number of digits, so a text's length would look steady and fail in one build of eight.
 */
final class Identities {
    private static final Pattern HASH = Pattern.compile("(?<=[\\w;])@[0-9a-f]{5,8}(?![\\w-]|\\.\\w)");

    private Identities() {}

    /** Returns where the first class name with an identity hash starts, or -1. */
    static int firstIn(String text) {
        if (text.indexOf('@') < 0) {
            return -1;
        }
        Matcher hash = HASH.matcher(text);
        if (!hash.find()) {
            return -1;
        }
        int start = hash.start();
        while (start > 0 && isOfClassName(text.charAt(start - 1))) {
            start--;
        }
        return start;
    }

    /** The names of lambdas and of array classes also hold a slash, a bracket or a semicolon. */
    private static boolean isOfClassName(char next) {
        return Character.isJavaIdentifierPart(next) || "./[;".indexOf(next) >= 0;
    }
}
