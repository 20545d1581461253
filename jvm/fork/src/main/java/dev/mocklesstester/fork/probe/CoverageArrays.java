package dev.mocklesstester.fork.probe;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/** Holds JaCoCo's probe arrays by class id while candidate tests run. Instrumented classes fetch them from here. */
public final class CoverageArrays {
    private static Map<Long, boolean[]> arrays = new TreeMap<>();

    private CoverageArrays() {}

    public static synchronized boolean[] of(long classId, int count) {
        return arrays.computeIfAbsent(classId, id -> new boolean[count]);
    }

    /** Returns the numbers of the probes that were hit, and clears them in the arrays that the classes hold. */
    public static synchronized Map<Long, int[]> takeHits() {
        Map<Long, int[]> hits = new TreeMap<>();
        arrays.forEach((id, probes) -> {
            int[] hit = new int[probes.length];
            int count = 0;
            for (int probe = 0; probe < probes.length; probe++) {
                if (probes[probe]) {
                    probes[probe] = false;
                    hit[count++] = probe;
                }
            }
            if (count > 0) {
                hits.put(id, Arrays.copyOf(hit, count));
            }
        });
        return hits;
    }

    /** Returns the arrays and forgets them. Loaded classes keep theirs, so measuring again needs a new loader. */
    public static synchronized Map<Long, boolean[]> take() {
        Map<Long, boolean[]> taken = arrays;
        arrays = new TreeMap<>();
        return taken;
    }
}
