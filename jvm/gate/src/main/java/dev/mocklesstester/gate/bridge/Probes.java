package dev.mocklesstester.gate.bridge;

import java.util.Map;
import java.util.TreeMap;

/** JaCoCo's probe arrays, by class id, for instrumented classes to fetch. */
public final class Probes {
    private static Map<Long, boolean[]> arrays = new TreeMap<>();

    private Probes() {}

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
