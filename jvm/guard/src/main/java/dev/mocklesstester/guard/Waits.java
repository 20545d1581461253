package dev.mocklesstester.guard;

import java.time.Duration;

/**
 * Stands in for sleeps, waits and parks. A thread that runs a test may spend only a little time in them. A longer sleep
 * is stopped at once. A wait may well be ended early, so it is stopped only when that time has run out.
 */
public final class Waits {
    private static final long MILLI = 1_000_000;
    private static final long SLEEP_ALLOWANCE = 100 * MILLI;
    /** A test that has started no thread gets less time, since it can wait only for a pool or a lock of the JDK's. */
    private static final long LONE_ALLOWANCE = 150 * MILLI;

    private static final long SHARED_ALLOWANCE = 500 * MILLI;

    private Waits() {}

    public static void sleep(long millis) throws InterruptedException {
        chargeSleep(nanos(millis, 0));
        Thread.sleep(millis);
    }

    public static void sleep(long millis, int nanos) throws InterruptedException {
        chargeSleep(nanos(millis, nanos));
        Thread.sleep(millis, nanos);
    }

    public static void sleep(Duration duration) throws InterruptedException {
        if (!duration.isNegative()) {
            sleep(Math.min(duration.getSeconds(), Integer.MAX_VALUE) * 1000 + duration.toMillisPart());
        }
    }

    public static void await(Object monitor) throws InterruptedException {
        await(monitor, 0, 0);
    }

    public static void await(Object monitor, long millis) throws InterruptedException {
        await(monitor, millis, 0);
    }

    public static void await(Object monitor, long millis, int nanos) throws InterruptedException {
        if (millis < 0 || nanos < 0 || nanos >= MILLI || beforeWait(false) == null) {
            monitor.wait(millis, nanos);
            return;
        }
        long limit = beforePark(false, nanos(millis, nanos));
        monitor.wait(limit / MILLI, (int) (limit % MILLI));
        afterPark();
    }

    /** Takes the arguments of {@code Unsafe.park}, and gives the nanoseconds to park for; 0 is for ever. */
    public static long beforePark(boolean absolute, long time) {
        long nanos = absolute ? Math.max(1, nanos(Math.max(0, time) - Clock.currentTimeMillis(), 0)) : time;
        ThreadRole role = beforeWait(false);
        if (role == null) {
            return nanos;
        }
        role.parkedAt = System.nanoTime();
        long left = Math.max(MILLI, allowance() - role.waitedNanos);
        return nanos == 0 ? left : Math.min(nanos, left);
    }

    public static void afterPark() {
        ThreadRole known = ThreadRole.known();
        if (known != null) {
            known.woken = false;
        }
        ThreadRole role = limited();
        if (role != null) {
            role.waitedNanos += System.nanoTime() - role.parkedAt;
            if (role.waitedNanos >= allowance()) {
                throw Guard.trip("waits", "blocks for more than " + allowance() / MILLI + " ms");
            }
        }
    }

    private static void chargeSleep(long nanos) {
        ThreadRole role = beforeWait(true);
        if (role != null && nanos > 0) {
            if (nanos > SLEEP_ALLOWANCE - role.waitedNanos) {
                throw Guard.trip("waits", "sleeps for more than " + SLEEP_ALLOWANCE / MILLI + " ms");
            }
            role.waitedNanos += nanos;
        }
    }

    private static ThreadRole beforeWait(boolean isSleep) {
        ThreadRole role = ThreadRole.known();
        if (role != null) {
            role.sleeping = isSleep;
        }
        return limited();
    }

    private static long allowance() {
        return UserThreads.anyStarted() ? SHARED_ALLOWANCE : LONE_ALLOWANCE;
    }

    /** Returns this thread's role if it is armed. Other threads may wait freely, unless their test is over. */
    private static ThreadRole limited() {
        ThreadRole role = ThreadRole.known();
        if (role != null && role.isLeftOver()) {
            throw new Blocked("thread: its test is over");
        }
        return role != null && role.armed ? role : null;
    }

    private static long nanos(long millis, int nanos) {
        return millis >= Long.MAX_VALUE / MILLI - 1 ? Long.MAX_VALUE : Math.max(-1, millis) * MILLI + nanos;
    }
}
