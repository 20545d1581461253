package dev.mocklesstester.guard;

import java.util.concurrent.atomic.AtomicReference;

/**
 * Marks where user code runs, and tells what it was kept from doing. Guarded are: a thread between {@link #arm} and
 * {@link #disarm}, every thread that a guarded one starts, and the JDK's own pools and finalizer.
 */
public final class Guard {
    private static final AtomicReference<String> TRIP = new AtomicReference<>();

    private Guard() {}

    /** Guards this thread. Arm for a whole test, since the threads that it starts must end before {@link #disarm}. */
    public static void arm() {
        ThreadRole role = ThreadRole.current();
        role.armed = true;
        role.waitedNanos = 0;
    }

    public static void disarm() {
        ThreadRole.current().armed = false;
        if (Thread.interrupted()) {
            record("setting", "left its thread interrupted");
        }
        UserThreads.reap();
    }

    /**
     * Null, or {@code "kind: detail"} of the first effect blocked since the last call, even if user code caught the
     * error. The kinds are file, network, process, exit, shutdown-hook, native, setting, waits, thread and never-call.
     */
    public static String takeTrip() {
        ThreadRole.current().waitedNanos = 0;
        return TRIP.get() == null ? null : TRIP.getAndSet(null);
    }

    /** Whether a thread that user code left behind has refused to end. Only a new JVM gets its core back. */
    public static boolean hasRunawayThreads() {
        return UserThreads.anyRunaway();
    }

    /** Records the trip, and gives the error to throw. */
    static Blocked trip(String kind, String detail) {
        // The test that left this thread has been blamed already; a later one must not be.
        if (!ThreadRole.current().abandoned) {
            record(kind, detail);
        }
        return new Blocked(kind + ": " + detail);
    }

    static void record(String kind, String detail) {
        TRIP.compareAndSet(null, kind + ": " + detail);
    }
}
