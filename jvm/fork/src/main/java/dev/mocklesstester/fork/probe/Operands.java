package dev.mocklesstester.fork.probe;

import dev.mocklesstester.fork.wire.Codes.OperandKind;
import dev.mocklesstester.fork.wire.Output;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Records what a program compared, so that the search can replace an input with the value it was compared to. */
public final class Operands {
    private static final int MOST_OF_A_KIND = 500;
    private static final int MOST_AT_A_SITE = 6;
    private static final int MOST_CHOICES_AT_A_SITE = 64;
    private static final int LONGEST_TEXT = 200;

    /** Tracing is off for nearly every program, which then pays only this check for each comparison. */
    static boolean tracing;

    private static final Map<Integer, List<Pair>> BY_SITE = new HashMap<>();
    private static final List<Pair> PAIRS = new ArrayList<>();
    private static int inCallees;
    private static Pair latest;

    private Operands() {}

    public static synchronized void trace(boolean on) {
        if (tracing) {
            BY_SITE.clear();
            PAIRS.clear();
            inCallees = 0;
            latest = null;
        }
        tracing = on;
    }

    public static synchronized void write(Output out) {
        out.i32(PAIRS.size());
        for (Pair pair : PAIRS) {
            out.i32(pair.site).code(pair.kind);
            if (pair.left instanceof Long) {
                out.i64((Long) pair.left).i64((Long) pair.right);
            } else {
                out.text((String) pair.left).text((String) pair.right);
            }
        }
    }

    static void integers(int site, long left, long right) {
        if (tracing) {
            add(new Pair(site, OperandKind.INTEGERS, left, right), MOST_AT_A_SITE);
        }
    }

    static void reals(int site, double left, double right) {
        if (tracing) {
            add(
                    new Pair(site, OperandKind.REALS, Double.doubleToLongBits(left), Double.doubleToLongBits(right)),
                    MOST_AT_A_SITE);
        }
    }

    static void choices(int site, int value, int[] keys) {
        for (int i = 0; tracing && i < keys.length; i++) {
            add(new Pair(site, OperandKind.INTEGERS, (long) value, (long) keys[i]), MOST_CHOICES_AT_A_SITE);
        }
    }

    static void objects(int site, Object left, Object right) {
        if (tracing) {
            addPlain(site, OperandKind.TEXTS, left, right, MOST_AT_A_SITE);
        }
    }

    static void choice(int site, Object value, Object option) {
        addPlain(site, OperandKind.TEXTS, value, option, MOST_CHOICES_AT_A_SITE);
    }

    static void parts(int site, Object whole, Object part) {
        if (tracing) {
            addPlain(site, OperandKind.PART, whole, part, MOST_AT_A_SITE);
        }
    }

    static void pattern(int site, String input, String pattern) {
        addPlain(site, OperandKind.PATTERN, input, pattern, MOST_AT_A_SITE);
    }

    /** Credits the latest comparison, which may be a callee's, to the jump that its result decides. */
    static void creditLatest(int site) {
        Pair pair = latest;
        if (tracing && site >= 0 && pair != null) {
            add(new Pair(site, pair.kind, pair.left, pair.right), MOST_AT_A_SITE);
        }
    }

    private static void addPlain(int site, OperandKind kind, Object left, Object right, int most) {
        if (isShortText(left) && isShortText(right)) {
            add(new Pair(site, kind, left.toString(), right.toString()), most);
        } else if (isWhole(left) && isWhole(right)) {
            add(new Pair(site, OperandKind.INTEGERS, whole(left), whole(right)), most);
        }
    }

    private static boolean isShortText(Object value) {
        return (value instanceof String || value instanceof StringBuilder)
                && ((CharSequence) value).length() <= LONGEST_TEXT;
    }

    private static boolean isWhole(Object value) {
        return value instanceof Integer || value instanceof Long || value instanceof Character;
    }

    private static long whole(Object value) {
        return value instanceof Character ? (Character) value : ((Number) value).longValue();
    }

    private static synchronized void add(Pair pair, int most) {
        latest = pair;
        boolean callee = pair.site < 0;
        if ((callee ? inCallees : PAIRS.size() - inCallees) >= MOST_OF_A_KIND) {
            return;
        }
        List<Pair> atSite = BY_SITE.computeIfAbsent(pair.site, site -> new ArrayList<>());
        if (atSite.size() >= most) {
            return;
        }
        for (Pair known : atSite) {
            if (known.left.equals(pair.left) && known.right.equals(pair.right)) {
                return;
            }
        }
        atSite.add(pair);
        PAIRS.add(pair);
        inCallees += callee ? 1 : 0;
    }

    private static final class Pair {
        final int site;
        final OperandKind kind;
        final Object left;
        final Object right;

        Pair(int site, OperandKind kind, Object left, Object right) {
            this.site = site;
            this.kind = kind;
            this.left = left;
            this.right = right;
        }
    }
}
