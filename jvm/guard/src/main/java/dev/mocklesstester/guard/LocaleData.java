package dev.mocklesstester.guard;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * Appends a mark to the texts that JDKs take from their locale data and change between releases, as JDK 20 changed the
 * space before "PM", so a test that asserts one fails. The JDK caches them, so this lasts for a JVM's whole life.
 */
public final class LocaleData {
    private static final String MARK = "\u202f";

    private static boolean varied;

    private LocaleData() {}

    static void vary(boolean isVaried) {
        varied = isVaried;
    }

    /** Marks a pattern of a localised style, or the name of a zone, country or currency. */
    public static String text(String text) {
        return varied && text != null && !text.isEmpty() && ThreadRole.isGuarded() ? text + MARK : text;
    }

    /** Marks the name of a month or a day. Those of American English have never changed, so they stay. */
    public static String name(String name, Locale locale) {
        return isSteady(locale) ? name : text(name);
    }

    public static String[] names(String[] names, Locale locale) {
        if (isSteady(locale)) {
            return names;
        }
        String[] marked = names.clone();
        for (int i = 0; i < marked.length; i++) {
            marked[i] = text(marked[i]);
        }
        return marked;
    }

    public static Map<String, Integer> names(Map<String, Integer> names, Locale locale) {
        if (names == null || isSteady(locale)) {
            return names;
        }
        Map<String, Integer> marked = new HashMap<>();
        for (Map.Entry<String, Integer> entry : names.entrySet()) {
            marked.put(text(entry.getKey()), entry.getValue());
        }
        return marked;
    }

    /** Changes a space or an apostrophe between thousands, as JDKs have done. Points and commas never changed. */
    public static char separator(char separator) {
        return varied && separator != '.' && separator != ',' ? '\u2009' : separator;
    }

    private static boolean isSteady(Locale locale) {
        return !varied
                || locale == null
                || locale.equals(Locale.US)
                || locale.equals(Locale.ENGLISH)
                || locale.equals(Locale.ROOT);
    }
}
