package dev.mocklesstester.it;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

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

    /**
     * Gives a file's text, for a search for secrets. A file of the state folder is unzipped, and its arrays of numbers
     * are added as text too, since that is how it holds strings of programs and the bytes of files.
     */
    static String readable(Path file) {
        try {
            byte[] bytes = Files.readAllBytes(file);
            String text = new String(bytes, StandardCharsets.ISO_8859_1);
            int start = text.indexOf("\n\u001f\u008b") + 1;
            if (start == 0 || !text.startsWith("mocklesstester ")) {
                return text;
            }
            GZIPInputStream body = new GZIPInputStream(new ByteArrayInputStream(bytes, start, bytes.length - start));
            String json = new String(body.readAllBytes(), StandardCharsets.ISO_8859_1);
            return json
                    + Pattern.compile("\\b(\\d{1,3})[,\\]]")
                            .matcher(json)
                            .replaceAll(unit ->
                                    Matcher.quoteReplacement(Character.toString(Integer.parseInt(unit.group(1)))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
