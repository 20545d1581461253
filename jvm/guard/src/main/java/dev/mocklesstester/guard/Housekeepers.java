package dev.mocklesstester.guard;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Watches the daemon threads that a static initialiser has started without a JDK pool. Such a thread may serve a queue
 * that no hook sees, so if a test wakes it, it must be idle again when the test is over.
 */
public final class Housekeepers {
    private static final List<Housekeeper> ALL = new CopyOnWriteArrayList<>();

    private Housekeepers() {}

    static void add(Thread thread) {
        ALL.add(new Housekeeper(ThreadRole.add(thread, false)));
    }

    /** {@code LockSupport.unpark} calls this, because a woken thread's state changes only when it gets a core. */
    public static void waking(Thread thread) {
        if (ALL.isEmpty()) {
            return;
        }
        ThreadRole waker = ThreadRole.known();
        for (Housekeeper keeper : ALL) {
            if (keeper.role.thread == thread && waker != null && waker.isInTest()) {
                keeper.role.test = Guard.test;
                keeper.role.woken = true;
            }
        }
    }

    /** Notes which threads wait with no time limit as a test begins. Whatever those do next, they do for this test. */
    static void noteIdle() {
        for (Housekeeper keeper : ALL) {
            keeper.waitedForWork = keeper.role.thread.getState() == Thread.State.WAITING;
            if (keeper.waitedForWork) {
                keeper.role.test = Guard.test;
            }
        }
    }

    static void reap() {
        if (ALL.isEmpty()) {
            return;
        }
        long deadline = UserThreads.endOfGrace();
        for (Housekeeper keeper : ALL) {
            boolean hasWorked = keeper.role.test == Guard.test;
            // A new thread gets the time to reach its first wait, so that the next test finds it there.
            while ((hasWorked || keeper.isNew) && !keeper.isIdle()) {
                boolean wantsCore = keeper.role.woken || keeper.role.thread.getState() == Thread.State.RUNNABLE;
                if (System.nanoTime() > deadline + (hasWorked && wantsCore ? UserThreads.BUSY_GRACE_NANOS : 0)) {
                    break;
                }
                Thread.yield();
            }
            boolean isLeftBusy = hasWorked && !keeper.isIdle();
            keeper.isNew = false;
            if (isLeftBusy) {
                Guard.record("thread", "leaves work to the thread " + keeper.role.thread.getName());
                UserThreads.abandon(keeper.role);
                // The class has lost its thread, so later tests need a new loader.
                StaticState.pollute();
            }
            if (isLeftBusy || keeper.role.hasEnded()) {
                ALL.remove(keeper);
            }
        }
    }

    private static final class Housekeeper {
        final ThreadRole role;
        boolean isNew = true;
        boolean waitedForWork;

        Housekeeper(ThreadRole role) {
            this.role = role;
        }

        /** A timed wait counts as idle only if the thread did so before the test too, as one that polls does. */
        boolean isIdle() {
            if (role.hasEnded()) {
                return true;
            }
            if (role.woken) {
                return false;
            }
            Thread.State state = role.thread.getState();
            boolean polls = !waitedForWork && (isNew || !role.sleeping);
            return state == Thread.State.WAITING || (state == Thread.State.TIMED_WAITING && polls);
        }
    }
}
