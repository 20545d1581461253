package dev.mocklesstester.guard;

import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.util.Date;
import java.util.regex.Pattern;

/** Records comparisons for {@link ComparisonCalls}. It never runs a user's {@code equals} or {@code toString}. */
public final class ComparisonHooks {
    private static final String UUID = "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";

    /** Matches a random identifier so long that it never equals another by accident. Its value is not recorded. */
    private static final Pattern DRAWN_IDENTIFIER = Pattern.compile(UUID + "|[\\p{Alnum}_+/-]{16,}|\\p{XDigit}{8,}");

    /** Matches an identifier that may hold the time in milliseconds. A date, such as 20270101, is too short. */
    private static final Pattern IDENTIFIER = Pattern.compile(UUID + "|[\\p{Alnum}_+/-]{20,}|\\p{XDigit}{13,}");

    private ComparisonHooks() {}

    public static void numbers(int left, int right) {
        add((double) left - right, 0);
    }

    /** Stands in for {@code lcmp}. */
    public static int compare(long left, long right) {
        long gap = left - right;
        boolean overflows = ((left ^ right) & (left ^ gap)) < 0;
        add(overflows ? (double) left - right : gap, 0);
        return Long.compare(left, right);
    }

    /** Stands in for {@code dcmpl} and {@code dcmpg}, which differ in what they give for NaN. */
    public static int compare(double left, double right, int unordered) {
        add(left == right ? 0 : left - right, 0);
        return left == right ? 0 : left < right ? -1 : left > right ? 1 : unordered;
    }

    public static int compare(float left, float right, int unordered) {
        return compare((double) left, (double) right, unordered);
    }

    /** This is called before a switch. */
    public static void select(int key) {
        add(0, key);
    }

    public static void same(Object left, Object right) {
        if (left instanceof Enum && right instanceof Enum) {
            add(0, 31 * ((Enum<?>) left).ordinal() + ((Enum<?>) right).ordinal());
        } else {
            add(0, left == right ? 1 : 0);
        }
    }

    @SuppressWarnings("unchecked") // Both are of one class.
    public static void equal(Object left, Object right) {
        Scenario scenario = Scenario.current;
        if (scenario == null) {
            return;
        }
        if (isValue(left) && left.equals(right)) {
            add(0, 0);
        } else if (scenario.source == Source.CLOCK
                && isTime(left)
                && right != null
                && left.getClass() == right.getClass()) {
            // Only the order is recorded, since a past moment never equals now again, though a month or an hour does.
            add(Integer.signum(((Comparable<Object>) left).compareTo(right)), 0);
        } else {
            add(0, 31 * markOfKey(left, scenario) + markOfKey(right, scenario));
        }
    }

    /** This is called before a look-up in a map or a collection. */
    public static void key(Object key) {
        Scenario scenario = Scenario.current;
        if (scenario != null) {
            add(0, markOfKey(key, scenario));
        }
    }

    public static void start(Object text, Object prefix) {
        if (text instanceof String && prefix instanceof String) {
            String whole = (String) text;
            equalTexts(whole.substring(0, Math.min(whole.length(), ((String) prefix).length())), prefix);
        }
    }

    public static void end(Object text, Object suffix) {
        if (text instanceof String && suffix instanceof String) {
            String whole = (String) text;
            equalTexts(whole.substring(Math.max(0, whole.length() - ((String) suffix).length())), suffix);
        }
    }

    /** Records the whole text of a search for a part or a pattern, since any character may decide that. */
    public static void search(Object text, Object part) {
        add(0, 31 * mark(text) + mark(part));
    }

    private static void equalTexts(String text, Object other) {
        add(0, text.equals(other) ? 0 : 31 * mark(text) + mark(other));
    }

    private static int markOfKey(Object key, Scenario scenario) {
        if (!(key instanceof String) || scenario.source == Source.ENVIRONMENT) {
            return mark(key);
        }
        Pattern identifier = scenario.source == Source.CHANCE ? DRAWN_IDENTIFIER : IDENTIFIER;
        return identifier.matcher((String) key).replaceAll("#").hashCode();
    }

    private static int mark(Object value) {
        if (value instanceof Enum) {
            return ((Enum<?>) value).ordinal() + 2;
        }
        return isValue(value) ? value.toString().hashCode() : value == null ? 1 : 0;
    }

    private static boolean isValue(Object value) {
        boolean isKnown = value instanceof String
                || value instanceof Number
                || value instanceof Character
                || value instanceof Boolean
                || value instanceof TemporalAccessor
                || value instanceof TemporalAmount
                || value instanceof Date;
        return isKnown && !Fields.isUserClass(value.getClass());
    }

    private static boolean isTime(Object value) {
        boolean isMoment = value instanceof TemporalAccessor || value instanceof Date;
        return isMoment && isValue(value) && value instanceof Comparable;
    }

    private static void add(double gap, int mark) {
        Comparisons comparisons = Comparisons.recording;
        if (comparisons != null) {
            comparisons.add(gap, mark);
        }
    }
}
