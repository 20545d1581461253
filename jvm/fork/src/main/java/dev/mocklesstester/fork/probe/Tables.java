package dev.mocklesstester.fork.probe;

import java.util.Arrays;

/** Holds the labels of switches and JaCoCo's probe arrays, which woven code refers to by number. */
public final class Tables {
    private static Object[] tables = new Object[1024];
    private static int count;

    private Tables() {}

    public static synchronized int add(Object table) {
        if (count == tables.length) {
            tables = Arrays.copyOf(tables, 2 * count);
        }
        tables[count] = table;
        return count++;
    }

    /** Code that JaCoCo instrumented calls this. */
    public static boolean[] probes(int table) {
        return (boolean[]) tables[table];
    }

    static int[] keys(int table) {
        return (int[]) tables[table];
    }

    static String[] texts(int table) {
        return (String[]) tables[table];
    }
}
