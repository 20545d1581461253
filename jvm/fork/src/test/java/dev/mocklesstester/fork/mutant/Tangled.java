package dev.mocklesstester.fork.mutant;

import java.util.concurrent.atomic.AtomicLong;

/** A fixture of awkward control flow, in instructions that Java 5 already had. */
final class Tangled {
    private static final int[] TABLE = new int[Integer.parseInt("2") + 1];

    private final long total;

    private Tangled(int a, StringBuilder trace) {
        this(a > 0 ? a * 2L : -a);
        trace.setLength(1);
    }

    private Tangled(long total) {
        this.total = total + TABLE.length;
    }

    static long construct(int a, StringBuilder trace) {
        return new Tangled(a < 2 ? a + 1 : a - 1, trace).total;
    }

    static int copiedFinally(int a, StringBuilder trace) {
        try {
            if (a == 1) {
                return 5;
            }
            return 10 / a;
        } finally {
            trace.setLength(1);
        }
    }

    static long callsBeforeJoins(long a, double b, StringBuilder trace) {
        AtomicLong cell = new AtomicLong();
        if (a > 0) {
            cell.set(a);
        } else {
            record(b, trace, a);
        }
        synchronized (cell) {
            trace.setCharAt(0, 'z');
        }
        return cell.get();
    }

    static Object loop(int a, StringBuilder trace) {
        int left = a;
        while (left > 0) {
            // Bounds the loop under every mutant.
            trace.append("abcdefgh".charAt(trace.length()));
            left--;
        }
        return left == a ? trace : (Object) Integer.valueOf(left);
    }

    private static void record(double first, StringBuilder trace, long second) {
        trace.append(first).append(second);
    }
}
