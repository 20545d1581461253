package dev.mocklesstester.guard;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.Delayed;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Watches the work that a test hands to the JDK's executors and timers. Their threads may outlive any test, so a thread
 * belongs to a test only while it runs one of its tasks, and all of these must be over when the test is.
 */
public final class Tasks {
    private static final Object LOCK = new Object();
    private static final List<Task> WAITING = new ArrayList<>();
    private static final List<Run> RUNNING = new ArrayList<>();
    private static volatile boolean anyTracked;

    private Tasks() {}

    /** Called as a pool takes a task. The pool is null for a task that is forked. */
    public static void queued(Object pool, Object body) {
        if (isTests(pool, body)) {
            add(new Task(pool, body, body instanceof Delayed && body instanceof Future, false));
        }
    }

    /** Called by {@code Timer.sched}. */
    public static void timed(Timer timer, TimerTask body, long time, long period) {
        if (isTests(timer, body)) {
            add(new Task(timer, body, period != 0, period != 0 || time > Clock.currentTimeMillis()));
        }
    }

    /** Called as a task is rejected, removed or cancelled. */
    public static void withdrawn(Object body) {
        if (anyTracked) {
            synchronized (LOCK) {
                WAITING.remove(waiting(body));
            }
        }
    }

    /** Called as a pool or a timer discards all that it holds. */
    public static void discarded(Object pool) {
        if (anyTracked) {
            synchronized (LOCK) {
                for (Iterator<Task> tasks = WAITING.iterator(); tasks.hasNext(); ) {
                    if (tasks.next().pool == pool) {
                        tasks.remove();
                    }
                }
            }
        }
    }

    /** Takes the place of the call by which a pool or a timer runs a task. */
    public static void run(Runnable body) {
        begin(body);
        try {
            body.run();
        } catch (Blocked recorded) {
            // The error stops here, since the thread serves other tests too, and a timer would not replace it.
        } finally {
            end(body);
        }
    }

    public static void begin(Object body) {
        if (!anyTracked || isCarrier()) {
            return;
        }
        ThreadRole role = ThreadRole.current();
        synchronized (LOCK) {
            Task task = waiting(body);
            if (task == null) {
                return;
            }
            if (!task.mayRepeat) {
                WAITING.remove(task);
            }
            if (!role.armed) {
                boolean isInner = false;
                for (Run outer : RUNNING) {
                    isInner |= outer.role == role;
                }
                RUNNING.add(new Run(body, role, isInner));
                role.test = Guard.test;
            }
        }
    }

    public static void end(Object body) {
        if (!anyTracked || isCarrier()) {
            return;
        }
        synchronized (LOCK) {
            for (int i = RUNNING.size() - 1; i >= 0; i--) {
                Run run = RUNNING.get(i);
                if (run.body == body && run.role.thread == Thread.currentThread()) {
                    RUNNING.remove(i);
                    run.role.test = run.outerTest;
                    run.role.overdue &= run.isInner;
                    LOCK.notifyAll();
                    return;
                }
            }
        }
    }

    /** Gives the tasks that are running or due a moment to finish. */
    static void awaitDue() {
        if (!anyTracked) {
            return;
        }
        long deadline = UserThreads.endOfGrace();
        // A task is first waiting and then running, so looking in this order cannot miss it.
        while (unfinished().stream().anyMatch(Task::isDue) || isAnyRunning(false)) {
            if (System.nanoTime() > deadline + (isAnyWaitingInATask() ? 0 : UserThreads.BUSY_GRACE_NANOS)) {
                return;
            }
            pause();
        }
    }

    /** Records a blocked effect if the test has left a task behind, and cancels that task. */
    static void reap() {
        if (!anyTracked) {
            return;
        }
        List<Task> left = unfinished();
        List<Thread> busy = new ArrayList<>();
        synchronized (LOCK) {
            WAITING.clear();
            for (Run run : RUNNING) {
                if (!run.role.overdue) {
                    run.role.overdue = true;
                    busy.add(run.role.thread);
                }
            }
            anyTracked = !RUNNING.isEmpty();
        }
        if (!left.isEmpty() || !busy.isEmpty()) {
            Guard.record("thread", "leaves a task " + (left.isEmpty() ? "running" : "scheduled"));
        }
        left.forEach(task -> Guard.callUserCode(task::cancel));
        busy.forEach(thread -> Guard.callUserCode(thread::interrupt));
    }

    /** Whether a task of an earlier test still holds a thread, which a later test might wait for. */
    static boolean anyRunaway() {
        if (!anyTracked) {
            return false;
        }
        long deadline = UserThreads.endOfGrace();
        while (isAnyRunning(true) && System.nanoTime() < deadline) {
            pause();
        }
        return isAnyRunning(true);
    }

    private static boolean isTests(Object pool, Object body) {
        ThreadRole role = ThreadRole.known();
        if (body == null || role == null || !role.isInTest()) {
            return false;
        }
        if (pool instanceof ForkJoinPool) {
            ForkJoinPool forkJoin = (ForkJoinPool) pool;
            // Virtual threads are watched as threads, not as the tasks of their scheduler.
            return !forkJoin.getFactory().getClass().getName().startsWith("java.lang.VirtualThread")
                    && !forkJoin.isShutdown();
        }
        return true;
    }

    /** Whether this thread carries virtual threads. It must not wait for our lock, as those in line may need it. */
    private static boolean isCarrier() {
        return Thread.currentThread().getClass().getName().equals("jdk.internal.misc.CarrierThread");
    }

    private static void add(Task task) {
        synchronized (LOCK) {
            // A future may pass several hooks on its way into a pool, and runs once.
            if (!(task.body instanceof Future) || waiting(task.body) == null) {
                WAITING.add(task);
            }
            anyTracked = true;
        }
    }

    private static Task waiting(Object body) {
        for (Task task : WAITING) {
            if (task.body == body) {
                return task;
            }
        }
        return null;
    }

    private static List<Task> unfinished() {
        List<Task> tasks;
        synchronized (LOCK) {
            tasks = new ArrayList<>(WAITING);
        }
        Guard.callUserCode(() -> tasks.removeIf(Task::isDone));
        return tasks;
    }

    private static boolean isAnyRunning(boolean overdue) {
        synchronized (LOCK) {
            RUNNING.removeIf(run -> run.role.hasEnded());
            return RUNNING.stream().anyMatch(run -> run.role.overdue == overdue);
        }
    }

    private static boolean isAnyWaitingInATask() {
        synchronized (LOCK) {
            return RUNNING.stream()
                    .map(run -> run.role.thread.getState())
                    .anyMatch(state -> state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING);
        }
    }

    private static void pause() {
        synchronized (LOCK) {
            try {
                LOCK.wait(1);
            } catch (InterruptedException byUserThread) {
                Guard.record("thread", "interrupts the thread that started it");
            }
        }
    }

    private static final class Task {
        final Object pool;
        final Object body;
        /** This is set for a task that may be periodic, and so is not over just because it has begun. */
        final boolean mayRepeat;

        private final boolean isForLater;

        Task(Object pool, Object body, boolean mayRepeat, boolean isForLater) {
            this.pool = pool;
            this.body = body;
            this.mayRepeat = mayRepeat;
            this.isForLater = isForLater;
        }

        boolean isDone() {
            return body instanceof Future && ((Future<?>) body).isDone();
        }

        /** Whether the task's delay is over. A user's own {@code Delayed} is not asked, so as not to run user code. */
        boolean isDue() {
            if (body instanceof Delayed && Callers.isJdk(body.getClass())) {
                return ((Delayed) body).getDelay(TimeUnit.NANOSECONDS) <= 0;
            }
            return !isForLater;
        }

        void cancel() {
            if (pool instanceof ThreadPoolExecutor && body instanceof Runnable) {
                ((ThreadPoolExecutor) pool).remove((Runnable) body);
            }
            if (body instanceof Future) {
                ((Future<?>) body).cancel(false);
            } else if (pool instanceof Timer) {
                ((TimerTask) body).cancel();
                // Without a purge, the timer would keep the task's class loader alive until the task's time has come.
                ((Timer) pool).purge();
            }
        }
    }

    private static final class Run {
        final Object body;
        final ThreadRole role;
        /** This is set if the thread runs this task while it waits for another. */
        final boolean isInner;

        final int outerTest;

        Run(Object body, ThreadRole role, boolean isInner) {
            this.isInner = isInner;
            this.body = body;
            this.role = role;
            this.outerTest = role.test;
        }
    }
}
