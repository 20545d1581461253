package dev.mocklesstester.fork.worker;

import java.lang.management.ManagementFactory;

/** Tells whether earlier classes under test have left so much behind that the JVM should be replaced. */
final class Wear {
    private static final double MOST_OF_HEAP = 0.35;
    private static final int MOST_CLASSES = 60_000;
    private static final int MOST_THREADS = 32;

    private Wear() {}

    static boolean isTooHigh() {
        // This also unloads the classes of the loaders that have been discarded.
        System.gc();
        Runtime runtime = Runtime.getRuntime();
        return runtime.totalMemory() - runtime.freeMemory() > MOST_OF_HEAP * runtime.maxMemory()
                || ManagementFactory.getClassLoadingMXBean().getLoadedClassCount() > MOST_CLASSES
                || Thread.activeCount() > MOST_THREADS;
    }
}
