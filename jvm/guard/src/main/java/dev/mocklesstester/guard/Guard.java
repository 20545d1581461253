package dev.mocklesstester.guard;

import java.util.concurrent.atomic.AtomicReference;

/**
 * Marks where user code runs, and tells what it was kept from doing. Guarded are: a thread between {@link #arm} and
 * {@link #disarm}, every thread that a guarded one starts, and the JDK's own pools and finalizer.
 */
public final class Guard {
    private static final AtomicReference<String> TRIP = new AtomicReference<>();

    /** This is the number of the test that is running, or of the next one. */
    static volatile int test = 1;

    /** This is the context loader of the latest test. No two classes under test share one. */
    private static volatile ClassLoader loader;

    private Guard() {}

    /** Guards this thread for a whole test. The threads and tasks that it starts must end before {@link #disarm}. */
    public static void arm() {
        ThreadRole role = ThreadRole.current();
        ClassLoader context = role.thread.getContextClassLoader();
        if (context != loader) {
            InitialiserProperties.switchTo(context);
            synchronized (TRIP) {
                loader = context;
                TRIP.set(null);
            }
        }
        Housekeepers.noteIdle();
        role.armed = true;
        role.waitedNanos = 0;
    }

    /** Has effects recorded for the code of this loader, on whichever thread it runs. */
    static void watch(ClassLoader tests) {
        loader = tests;
    }

    public static void disarm() {
        ThreadRole.current().armed = false;
        if (Thread.interrupted()) {
            record("setting", "left its thread interrupted");
        }
        if (StandardStreams.restore()) {
            record("setting", "left a standard stream replaced");
        }
        // Threads get time to finish before tasks are judged, since one of them may be about to cancel a task.
        Tasks.awaitDue();
        UserThreads.reap();
        Housekeepers.reap();
        Tasks.reap();
        test++;
    }

    /**
     * Returns {@code "kind: detail"} for the first effect that was blocked since the last call, even if user code
     * caught the error, or null. The kinds are file, network, process, exit, shutdown-hook, native, setting, waits,
     * thread, reads and never-call.
     */
    public static String takeTrip() {
        ThreadRole.current().waitedNanos = 0;
        return TRIP.get() == null ? null : TRIP.getAndSet(null);
    }

    /** Whether a thread that user code left behind has refused to end, so that the JVM must be replaced. */
    public static boolean hasRunawayThreads() {
        return UserThreads.anyRunaway() || Tasks.anyRunaway();
    }

    /** Records a blocked effect for {@link #takeTrip}, and returns the error to throw. */
    static Blocked trip(String kind, String detail) {
        ThreadRole role = ThreadRole.current();
        if (role.isInTest()) {
            record(kind, detail);
        } else if (!role.isLeftOver()) {
            // A finalizer or a class's own thread may act after its test. Count it only if its loader is still in use.
            ClassLoader owner = loader;
            if (Callers.includeCodeOf(owner)) {
                synchronized (TRIP) {
                    if (owner == loader) {
                        record(kind, detail);
                    }
                }
            }
        }
        return new Blocked(kind + ": " + detail);
    }

    /** Arms the guard for a call after a test, to a method that user code can override, such as {@code interrupt}. */
    static void callUserCode(Runnable call) {
        ThreadRole role = ThreadRole.current();
        role.armed = true;
        role.waitedNanos = 0;
        try {
            call.run();
        } catch (RuntimeException | Error refused) {
            record("thread", "does not let its work be stopped");
        } finally {
            role.armed = false;
        }
    }

    static void record(String kind, String detail) {
        TRIP.compareAndSet(null, kind + ": " + detail);
    }
}
