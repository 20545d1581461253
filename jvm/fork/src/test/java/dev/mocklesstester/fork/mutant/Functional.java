package dev.mocklesstester.fork.mutant;

import java.util.function.IntUnaryOperator;

/** A fixture with lambdas and a nested class. */
final class Functional {
    private Functional() {}

    static int lambda(int a, int b) {
        IntUnaryOperator operator = value -> value > b ? value - b : value;
        return operator.applyAsInt(a);
    }

    static int nested(int a) {
        return Doubling.twice(a);
    }

    interface Doubling {
        static int twice(int a) {
            return a * 2;
        }
    }
}
