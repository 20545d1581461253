package dev.mocklesstester.core.verify;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What may be told of a test that failed under the build's runner: the exception's class and where it was thrown. The
 * test ran with the build's real variables and files, so its message may hold a secret, in any encoding.
 */
final class Failure {
    private static final Pattern CLASS_NAME = Pattern.compile("([\\p{L}_$][\\p{L}\\p{N}_$]*\\.)+[\\p{L}\\p{N}_$]+");
    private static final Pattern FRAME =
            Pattern.compile("(?m)^\\s*at (?:\\S*/)?([\\p{L}\\p{N}_$.<>]+)\\(([\\p{L}\\p{N}_$]+\\.\\w+:\\d+)\\)");

    private final String test;
    private final String type;
    private final List<MatchResult> frames;

    Failure(String test, String type, CharSequence stackTrace) {
        this.test = test;
        this.type = CLASS_NAME.matcher(type).matches() ? type : "an exception";
        this.frames = FRAME.matcher(stackTrace).results().collect(Collectors.toList());
    }

    /** Returns the failure in one line, such as {@code java.lang.AssertionError at FeeTest.java:12}. */
    String summary() {
        String testClass = TestResults.topLevelClassOf(test);
        return type
                + frames.stream()
                        .filter(frame -> frame.group(1).startsWith(testClass))
                        .findFirst()
                        .map(frame -> " at " + frame.group(2))
                        .orElse("");
    }

    String withStackTrace() {
        return frames.stream()
                .map(frame -> "\tat " + frame.group(1) + "(" + frame.group(2) + ")\n")
                .collect(Collectors.joining("", test + " fails: " + type + "\n", ""));
    }
}
