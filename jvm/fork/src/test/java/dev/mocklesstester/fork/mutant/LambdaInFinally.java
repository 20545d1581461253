package dev.mocklesstester.fork.mutant;

import java.util.function.IntUnaryOperator;

/** A fixture with additions in two methods on one line, which PIT takes for copies of one. */
final class LambdaInFinally {
    private LambdaInFinally() {}

    static void run(StringBuilder trace) {
        try {
            trace.trimToSize();
        } finally {
            trace.append(((IntUnaryOperator) value -> value + 100).applyAsInt(trace.length() + 1));
        }
    }
}
