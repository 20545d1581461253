package dev.mocklesstester.fork.probe;

import java.util.Map;
import java.util.TreeMap;

/** Holds JaCoCo's probe arrays at the gate, by class id, for instrumented classes to fetch. */
public final class CoverageArrays {
    private static Map<Long, boolean[]> arrays = new TreeMap<>();

    private CoverageArrays() {}

    public static synchronized boolean[] of(long classId, int count) {
        return arrays.computeIfAbsent(classId, id -> new boolean[count]);
    }

    /** Classes that have fetched their array keep it, so only a new class loader records into the next map. */
    public static synchronized Map<Long, boolean[]> take() {
        Map<Long, boolean[]> taken = arrays;
        arrays = new TreeMap<>();
        return taken;
    }
}
