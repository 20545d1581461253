package dev.mocklesstester.it;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.regex.Pattern;

/** Assertions on source and output that show the whole text when they fail. */
final class Text {
    private Text() {}

    static void assertHas(String text, String... parts) {
        for (String part : parts) {
            assertTrue(text.contains(part), () -> "No `" + part + "` in:\n" + text);
        }
    }

    static void assertLacks(String text, String... parts) {
        for (String part : parts) {
            assertFalse(text.contains(part), () -> "Found `" + part + "` in:\n" + text);
        }
    }

    static void assertNoMatch(String text, String regex) {
        Pattern.compile(regex).matcher(text).results().findFirst().ifPresent(match -> {
            throw new AssertionError("Found `" + match.group() + "` in:\n" + text);
        });
    }
}
