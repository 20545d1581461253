package dev.mocklesstester.fork.probe;

import java.util.Collection;
import java.util.Map;
import java.util.regex.Pattern;

/** Instrumented code calls these methods just before a JDK method that compares, since the JDK has no probes. */
public final class Texts {
    private static final float FAR = 10_000;
    private static final int MOST_CHARS = 64;
    private static final int MOST_MEMBERS = 24;

    private Texts() {}

    /** This is called before {@code equals}, {@code compareTo} and their variants. */
    public static void equal(Object left, Object right, int site) {
        Operands.objects(site, left, right);
        boolean texts = left instanceof String && right instanceof String;
        // A missing text, as from a map without the key, counts as farther from a match than any text.
        float untried = left instanceof String || right instanceof String ? FAR : 1;
        Decisions.gap = site >= 0 && texts ? distance((String) left, (String) right) : untried;
    }

    /** This is called before {@code contains}, {@code startsWith}, {@code endsWith} and {@code indexOf} of a string. */
    public static void part(Object whole, Object part, int site) {
        Operands.parts(site, whole, part);
        Decisions.gap = 1;
    }

    public static void indexOf(Object whole, int character, int site) {
        if (Operands.tracing && whole instanceof String) {
            String text = (String) whole;
            Operands.parts(site, text, String.valueOf((char) character));
            Operands.choices(site, character, text.chars().limit(MOST_MEMBERS).toArray());
        }
        Decisions.gap = 1;
    }

    /** This is called before {@code Map.get}, {@code Set.contains} and similar look-ups. */
    public static void member(Object container, Object key, int site) {
        Decisions.gap = 1;
        // Only the JDK's collections are walked, since walking one of the user's own would run their code.
        if (!Operands.tracing || !isJdkCollection(container)) {
            return;
        }
        Collection<?> members = container instanceof Map ? ((Map<?, ?>) container).keySet() : (Collection<?>) container;
        int stride = members.size() / MOST_MEMBERS + 1;
        int position = 0;
        for (Object member : members) {
            if (position++ % stride == 0) {
                Operands.choice(site, key, member);
            }
        }
    }

    public static void enumConstant(Object type, Object name, int site) {
        Object[] constants = Operands.tracing && type != null ? ((Class<?>) type).getEnumConstants() : null;
        for (int i = 0; constants != null && i < Math.min(constants.length, MOST_MEMBERS); i++) {
            Operands.choice(site, name, ((Enum<?>) constants[i]).name());
        }
    }

    /** This is called before {@code Pattern.matcher} and {@code Pattern.matches}. */
    public static void pattern(Object pattern, Object input, int site) {
        if (Operands.tracing && input instanceof String && (pattern instanceof Pattern || pattern instanceof String)) {
            Operands.pattern(site, (String) input, pattern.toString());
        }
        Decisions.gap = 1;
    }

    /** This is called before {@code String.matches}. */
    public static void matches(Object input, Object pattern, int site) {
        pattern(pattern, input, site);
    }

    public static void number(Object text, int site) {
        if (Operands.tracing && text instanceof String) {
            Operands.pattern(site, (String) text, "-?[1-9][0-9]?");
        }
    }

    /** Reports the labels of a switch on a string, since the hash codes that it compares do not help the search. */
    public static void select(Object text, int table, int site) {
        if (Operands.tracing) {
            for (String label : Tables.texts(table)) {
                Operands.choice(site, text, label);
            }
        }
    }

    private static boolean isJdkCollection(Object container) {
        return (container instanceof Map || container instanceof Collection)
                && container.getClass().getName().startsWith("java.util.");
    }

    private static float distance(String left, String right) {
        int shared = Math.min(MOST_CHARS, Math.min(left.length(), right.length()));
        float distance = Math.abs(left.length() - right.length());
        for (int i = 0; i < shared; i++) {
            float apart = Math.abs(left.charAt(i) - right.charAt(i));
            distance += apart == 0 ? 0 : 0.5f + apart / (2 * apart + 64);
        }
        return distance == 0 ? 1 : distance;
    }
}
