package dev.mocklesstester.fork.probe;

import java.util.Arrays;

/**
 * Instrumented code calls these methods just before each conditional jump and switch. In the class under test, {@code
 * site} is the number of the decision's first branch. In any other class it is a negative hash.
 */
public final class Decisions {
    /** Says how far the latest comparison, in whatever method, was from going the other way. */
    static float gap = 1;

    private Decisions() {}

    /** Precedes {@code ==} and {@code !=} on integers. The branches are, in order: equal, different. */
    public static void equal(int left, int right, int site) {
        gap = left == right ? 1 : Math.abs((long) left - right);
        if (site < 0 || !Distances.tookAgain(site, left == right, gap)) {
            Operands.integers(site, left, right);
            either(left == right, site);
        }
    }

    /** Precedes {@code <} and {@code >=}. The branches are, in order: less, not less, exactly equal. */
    public static void less(int left, int right, int site) {
        ordered(left, right, left < right, site);
    }

    /** Precedes {@code >} and {@code <=}. The branches are, in order: greater, not greater, exactly equal. */
    public static void greater(int left, int right, int site) {
        ordered(left, right, left > right, site);
    }

    /** Precedes a comparison of references. The branches are, in order: same, different. */
    public static void same(Object left, Object right, int site) {
        gap = 1;
        either(left == right, site);
    }

    /** Precedes a jump on the result of a call or comparison that set {@link #gap}. Branches: zero, not zero. */
    public static void resultIsZero(int result, int site) {
        Operands.creditLatest(site);
        gap = gap == 0 ? 1 : gap;
        either(result == 0, site);
    }

    public static void resultIsNegative(int result, int site) {
        Operands.creditLatest(site);
        ordered(result < 0, result == 0 ? 0 : gap, site);
    }

    public static void resultIsPositive(int result, int site) {
        Operands.creditLatest(site);
        ordered(result > 0, result == 0 ? 0 : gap, site);
    }

    /** Stands in for {@code lcmp}. */
    public static int compare(long left, long right, int site) {
        Operands.integers(site, left, right);
        gap = left == right ? 0 : finite(Math.max(1, Math.abs((double) left - right)));
        return Long.compare(left, right);
    }

    /** Stands in for {@code dcmpl} and {@code dcmpg}, which differ in what they give for NaN. */
    public static int compare(double left, double right, int unordered, int site) {
        Operands.reals(site, left, right);
        gap = left == right ? 0 : finite(Math.abs(left - right));
        return left == right ? 0 : left < right ? -1 : left > right ? 1 : unordered;
    }

    public static int compare(float left, float right, int unordered, int site) {
        return compare((double) left, (double) right, unordered, site);
    }

    /** A switch has a branch for each key, and then one for the default. */
    public static void select(int value, int table, int site) {
        int[] keys = Tables.keys(table);
        int found = Arrays.binarySearch(keys, value);
        int taken = found < 0 ? keys.length : found;
        Operands.choices(site, value, keys);
        if (site < 0) {
            Novelty.see(site + taken);
            return;
        }
        Distances.took(site + taken);
        for (int i = 0; i < keys.length; i++) {
            Distances.missed(site + i, Math.abs((long) value - keys[i]));
        }
        Distances.missed(site + keys.length, 1);
    }

    private static void either(boolean first, int site) {
        if (site < 0) {
            Novelty.see(first ? site : site + 1);
        } else {
            Distances.took(first ? site : site + 1);
            Distances.missed(first ? site + 1 : site, gap);
        }
    }

    private static void ordered(int left, int right, boolean strictly, int site) {
        float apart = Math.abs((long) left - right);
        gap = strictly ? apart : apart + 1;
        if (site < 0) {
            Operands.integers(site, left, right);
            Novelty.see(strictly ? site : site + 1);
        } else if (Distances.tookAgain(site, strictly, gap)) {
            Distances.missedAgain(site + 2, apart);
        } else {
            Operands.integers(site, left, right);
            ordered(strictly, apart, site);
        }
    }

    private static void ordered(boolean strictly, float apart, int site) {
        gap = strictly ? Math.max(apart, Float.MIN_NORMAL) : apart + 1;
        either(strictly, site);
        if (site >= 0) {
            Distances.missed(site + 2, apart);
        }
    }

    private static float finite(double distance) {
        return distance < 1e37 ? (float) Math.max(distance, Float.MIN_NORMAL) : 1e37f;
    }
}
