package dev.mocklesstester.worker.probe;

import dev.mocklesstester.worker.wire.Output;
import java.util.Arrays;

/**
 * How near the running program came to each slot of the class under test. A slot is one way that a decision can go;
 * its distance is zero when it went that way.
 */
public final class Distances {
    private static final float FAR = Float.POSITIVE_INFINITY;

    /** Past the last count that is a novelty. */
    private static final int OFTEN = 128;

    private static float[] nearest = new float[0];
    private static float[] bars = new float[0];
    private static int[] hits = new int[0];
    private static int[] touched = new int[0];
    private static int touchedCount;
    private static int previous;

    private Distances() {}

    public static void resize(int slots) {
        nearest = new float[slots];
        bars = new float[slots];
        hits = new int[slots];
        touched = new int[slots];
        touchedCount = 0;
        Arrays.fill(nearest, FAR);
        Arrays.fill(bars, FAR);
    }

    /** Distances above the bar are no news to the engine, and are not reported. */
    public static void setBar(int slot, float bar) {
        bars[slot] = bar;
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
            int slot = touched[i];
            if (hits[slot] > 1) {
                Novelty.see(~(slot * 8 + Math.min(7, 32 - Integer.numberOfLeadingZeros(hits[slot] - 1))));
            }
            if (nearest[slot] <= bars[slot]) {
                out.i32(slot).f32(nearest[slot]);
                count++;
            }
        }
        out.patch(place, count);
    }

    static void took(int slot) {
        missed(slot, 0);
        hits[slot]++;
        Novelty.see(previous * 0x9e3779b1 + slot);
        previous = slot + 1;
    }

    /**
     * The short way for a loop: does nothing, and says so, until this program has often taken this side of the decision.
     * From then on distances stay exact, and neither operands nor pairs of branches are noted.
     */
    static boolean tookAgain(int site, boolean first, float gap) {
        int slot = first ? site : site + 1;
        if (hits[slot] < OFTEN) {
            return false;
        }
        previous = slot + 1;
        missedAgain(first ? site + 1 : site, gap);
        return true;
    }

    /** For a slot that has a distance already. Small enough for the JVM to inline. */
    static void missedAgain(int slot, float distance) {
        if (distance < nearest[slot]) {
            nearest[slot] = distance;
        }
    }

    static void missed(int slot, float distance) {
        float before = nearest[slot];
        if (distance < before) {
            int count = touchedCount;
            // User threads may race here; losing an entry is harmless, overflowing is not.
            if (before == FAR && count < touched.length) {
                touched[count] = slot;
                touchedCount = count + 1;
            }
            nearest[slot] = distance;
        }
    }
}
