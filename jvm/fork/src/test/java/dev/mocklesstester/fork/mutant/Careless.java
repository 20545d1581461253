package dev.mocklesstester.fork.mutant;

import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** A fixture whose static methods each show the mistakes of one kind. */
final class Careless {
    private long left;
    private long right;

    private Careless(long left, long right) {
        this.left = left;
        this.right = right;
    }

    static String objects() {
        Careless pair = new Careless(1, 3).doubled();
        return pair.left + "," + pair.right;
    }

    static String text() {
        return " Ab ".trim().toUpperCase(Locale.ROOT);
    }

    static String discarded() {
        StringBuilder text = new StringBuilder("a");
        text.append(1L);
        return text.toString();
    }

    static TimeUnit constant() {
        return TimeUnit.DAYS;
    }

    private Careless doubled() {
        left *= 2;
        return this;
    }

    static String filtered() {
        StringBuilder letters = new StringBuilder();
        for (char next : "ab-c".toCharArray()) {
            if (next == '-') {
                continue;
            }
            letters.append(next);
        }
        return letters.toString();
    }
}
