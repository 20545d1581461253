package dev.mocklesstester.guard;

import java.util.ArrayList;
import java.util.List;

/**
 * Holds what the guard knows of one thread. It is not kept in a thread-local, since pools erase those, and hooks inside
 * {@code LockSupport} need an answer without a lock or an allocation.
 */
final class ThreadRole {
    private static volatile ThreadRole[] roles = {};

    final Thread thread;
    /** This is set for a thread of our own, which runs user code only while it is armed. */
    private boolean trusted;

    boolean armed;
    /** This is set if user code has left the thread running. The thread is then ended at its next wait. */
    volatile boolean abandoned;

    /** This is set while the thread runs a task that a test has left behind. The task is ended at its next wait. */
    volatile boolean overdue;
    /** This is the number of the test that this thread works for, or last did. */
    volatile int test;
    /** This is set if a test has unparked the thread, and it has not yet started to run. */
    volatile boolean woken;
    /** Whether the thread's latest wait was a sleep. */
    volatile boolean sleeping;

    long waitedNanos;
    long parkedAt;
    /** Counts the static initialisers of user classes that are on the thread's stack. */
    int initialisers;
    /** This is set while the guard itself uses the JDK, so that {@code neverCall} and other hooks let it through. */
    boolean inGuard;

    private ThreadRole(Thread thread, boolean trusted) {
        this.thread = thread;
        this.trusted = trusted;
    }

    static boolean isGuarded() {
        ThreadRole role = known();
        return role == null || role.armed || !role.trusted;
    }

    static ThreadRole current() {
        ThreadRole role = known();
        return role != null ? role : add(Thread.currentThread(), false);
    }

    /** Returns null for a thread that has not needed a role yet. */
    static ThreadRole known() {
        Thread current = Thread.currentThread();
        for (ThreadRole role : roles) {
            if (role.thread == current) {
                return role;
            }
        }
        return null;
    }

    static void trust(Thread thread) {
        add(thread, true);
    }

    static synchronized ThreadRole add(Thread thread, boolean trusted) {
        List<ThreadRole> kept = new ArrayList<>();
        for (ThreadRole role : roles) {
            if (role.thread == thread) {
                return role;
            }
            if (!role.hasEnded()) {
                kept.add(role);
            }
        }
        ThreadRole role = new ThreadRole(thread, trusted);
        kept.add(role);
        roles = kept.toArray(new ThreadRole[0]);
        return role;
    }

    void distrust() {
        trusted = false;
    }

    /** Whether what this thread does now is the doing of the test that is running. */
    boolean isInTest() {
        return armed || test == Guard.test;
    }

    boolean isLeftOver() {
        return abandoned || overdue;
    }

    boolean hasEnded() {
        return thread.getState() == Thread.State.TERMINATED;
    }
}
