package dev.mocklesstester.fork.probe;

import java.util.Map;
import java.util.TreeMap;

/** Holds JaCoCo's probe arrays by class id while candidate tests run. Instrumented classes fetch them from here. */
public final class CoverageArrays {
    private static Map<Long, boolean[]> arrays = new TreeMap<>();

    private CoverageArrays() {}

    public static synchronized boolean[] of(long classId, int count) {
        return arrays.computeIfAbsent(classId, id -> new boolean[count]);
    }

    /** Returns the arrays and forgets them. Loaded classes keep theirs, so measuring again needs a new loader. */
    public static synchronized Map<Long, boolean[]> take() {
        Map<Long, boolean[]> taken = arrays;
        arrays = new TreeMap<>();
        return taken;
    }
}
