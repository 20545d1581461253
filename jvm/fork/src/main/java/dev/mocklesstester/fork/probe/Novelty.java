package dev.mocklesstester.fork.probe;

import java.util.Arrays;

/** Counts what no earlier program did: branches in other classes, and pairs and repeats of the tested class's. */
public final class Novelty {
    private static final int MASK = (1 << 20) - 1;
    private static final boolean[] SEEN = new boolean[MASK + 1];

    private static int fresh;

    private Novelty() {}

    public static void forget() {
        Arrays.fill(SEEN, false);
    }

    /** Returns how many new features have been seen since the last call. */
    public static int take() {
        int count = fresh;
        fresh = 0;
        return count;
    }

    static void see(int feature) {
        if (!SEEN[feature & MASK]) {
            SEEN[feature & MASK] = true;
            fresh++;
        }
    }
}
