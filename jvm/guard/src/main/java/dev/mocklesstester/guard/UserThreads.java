package dev.mocklesstester.guard;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;

/** Watches the threads that user code starts. They are made daemons, and must end with the test that started them. */
public final class UserThreads {
    private static final int MAX_STARTS = 256;
    /** A thread may outlive its test by this much, since it may have been told to stop and be on its way out. */
    private static final long GRACE_MILLIS = 50;
    /** A thread that is ready to run gets this much longer, since the machine may be too busy to give it a core. */
    static final long BUSY_GRACE_NANOS = 450_000_000;

    private static final List<ThreadRole> STARTED = new ArrayList<>();
    private static final List<ThreadRole> ABANDONED = new ArrayList<>();
    private static volatile boolean anyStarted;

    private UserThreads() {}

    /** Called by {@code Thread.start}. */
    public static void starting(Thread thread) {
        if (thread.getState() != Thread.State.NEW) {
            return;
        }
        if (!ThreadRole.isGuarded()) {
            if (!belongsToJdk(thread)) {
                ThreadRole.trust(thread);
            }
            return;
        }
        if (belongsToJdk(thread)) {
            return;
        }
        ThreadRole parent = ThreadRole.current();
        // A daemon that a static initialiser starts is no test's doing, since any use of the class would start it.
        if (parent.initialisers > 0 && thread.isDaemon()) {
            if (!Callers.isPoolOrTimer()) {
                Housekeepers.add(thread);
            }
            return;
        }
        // A pool may replace one of its threads at any time, and the test that is running did not ask for that.
        if (!parent.isInTest() && !parent.isLeftOver()) {
            thread.setDaemon(true);
            return;
        }
        synchronized (STARTED) {
            if (parent.isLeftOver() || STARTED.size() >= MAX_STARTS) {
                throw Guard.trip("thread", "starts more than " + MAX_STARTS + " threads");
            }
            thread.setDaemon(true);
            ThreadRole role = ThreadRole.add(thread, false);
            role.test = Guard.test;
            STARTED.add(role);
            anyStarted = true;
        }
    }

    /** Whether the running test has started a thread. */
    static boolean anyStarted() {
        return anyStarted;
    }

    /** Returns the {@code System.nanoTime} at which a grace period that starts now ends. */
    static long endOfGrace() {
        return System.nanoTime() + GRACE_MILLIS * 1_000_000;
    }

    static void reap() {
        if (!anyStarted) {
            return;
        }
        long deadline = endOfGrace();
        for (ThreadRole role = next(); role != null; role = next()) {
            if (!endsBy(role.thread, deadline)) {
                Guard.record("thread", "leaves the thread " + role.thread.getName() + " running");
                abandon(role);
            }
        }
    }

    static boolean anyRunaway() {
        synchronized (ABANDONED) {
            if (ABANDONED.isEmpty()) {
                return false;
            }
            long deadline = endOfGrace();
            ABANDONED.removeIf(role -> endsBy(role.thread, deadline));
            return !ABANDONED.isEmpty();
        }
    }

    private static ThreadRole next() {
        synchronized (STARTED) {
            anyStarted = !STARTED.isEmpty();
            return anyStarted ? STARTED.remove(0) : null;
        }
    }

    static void abandon(ThreadRole role) {
        role.abandoned = true;
        synchronized (ABANDONED) {
            ABANDONED.removeIf(ThreadRole::hasEnded);
            ABANDONED.add(role);
        }
        Guard.callUserCode(role.thread::interrupt);
    }

    private static boolean endsBy(Thread thread, long deadline) {
        try {
            long millis = (deadline - System.nanoTime()) / 1_000_000;
            if (millis > 0) {
                thread.join(millis);
            }
        } catch (InterruptedException byUserThread) {
            Guard.record("thread", "interrupts the thread that started it");
        }
        return !thread.isAlive();
    }

    /** Whether the JDK keeps this thread for good, as it does the common pool, carriers, cleaners and timers. */
    private static boolean belongsToJdk(Thread thread) {
        if (thread instanceof ForkJoinWorkerThread
                && ((ForkJoinWorkerThread) thread).getPool() == ForkJoinPool.commonPool()) {
            return true;
        }
        String name = thread.getName();
        return thread.getClass().getName().startsWith("jdk.internal.")
                || name.equals("CompletableFutureDelayScheduler")
                || name.startsWith("ForkJoinPool.commonPool-")
                || name.endsWith("-delayScheduler");
    }
}
