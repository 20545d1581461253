package dev.mocklesstester.fork.probe;

import dev.mocklesstester.fork.wire.Output;
import java.util.Arrays;

/**
 * Records how near the running program came to each branch of the class under test. The distance to a branch is zero
 * if the program took it. An ordering has a third branch, its boundary, which is taken when the operands are equal.
 */
public final class Distances {
    private static final float FAR = Float.POSITIVE_INFINITY;

    /** Taking a branch more often than this no longer counts as new behaviour, so the fast path may take over. */
    private static final int OFTEN = 128;

    private static float[] nearest = new float[0];
    private static float[] thresholds = new float[0];
    private static int[] hits = new int[0];
    private static int[] touched = new int[0];
    private static int touchedCount;
    private static int previous;

    private Distances() {}

    public static void resize(int branches) {
        nearest = new float[branches];
        thresholds = new float[branches];
        hits = new int[branches];
        touched = new int[branches];
        touchedCount = 0;
        Arrays.fill(nearest, FAR);
        Arrays.fill(thresholds, FAR);
    }

    /** Stops reporting distances above the threshold for a branch, since an earlier program came nearer to it. */
    public static void setThreshold(int branch, float threshold) {
        thresholds[branch] = threshold;
    }

    public static void reset() {
        for (int i = 0; i < touchedCount; i++) {
            nearest[touched[i]] = FAR;
            hits[touched[i]] = 0;
        }
        touchedCount = 0;
        previous = 0;
    }

    public static void write(Output out) {
        int place = out.length();
        int count = 0;
        out.i32(0);
        for (int i = 0; i < touchedCount; i++) {
            int branch = touched[i];
            if (hits[branch] > 1) {
                Novelty.see(~(branch * 8 + Math.min(7, 32 - Integer.numberOfLeadingZeros(hits[branch] - 1))));
            }
            if (nearest[branch] <= thresholds[branch]) {
                out.i32(branch).f32(nearest[branch]);
                count++;
            }
        }
        out.patch(place, count);
    }

    static void took(int branch) {
        missed(branch, 0);
        hits[branch]++;
        Novelty.see(previous * 0x9e3779b1 + branch);
        previous = branch + 1;
    }

    /**
     * The fast path for a hot loop. It returns false and does nothing until this program has taken the branch often.
     * From then on it keeps only the distances, and the caller notes neither operands nor pairs of branches.
     */
    static boolean tookAgain(int site, boolean first, float gap) {
        int branch = first ? site : site + 1;
        if (hits[branch] < OFTEN) {
            return false;
        }
        previous = branch + 1;
        missedAgain(first ? site + 1 : site, gap);
        return true;
    }

    /** Lowers the distance of a branch that has one already. This method is small enough for the JVM to inline. */
    static void missedAgain(int branch, float distance) {
        if (distance < nearest[branch]) {
            nearest[branch] = distance;
        }
    }

    static void missed(int branch, float distance) {
        float before = nearest[branch];
        if (distance < before) {
            int count = touchedCount;
            // User threads may race here; losing an entry is harmless, overflowing is not.
            if (before == FAR && count < touched.length) {
                touched[count] = branch;
                touchedCount = count + 1;
            }
            nearest[branch] = distance;
        }
    }
}
