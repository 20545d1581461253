package dev.mocklesstester.fork.worker;

import dev.mocklesstester.fork.load.ScopeLoader;
import dev.mocklesstester.fork.probe.Steps;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;

/** Ends a program that the step budget cannot stop, because it is stuck inside the JDK or on a lock. */
final class Watchdog implements Runnable {
    private static final long TICK_MILLIS = 100;
    private static final int TICKS_TO_INTERRUPT = 15;
    private static final int TICKS_TO_GIVE_UP = 30;
    private static final int TICKS_FOR_LOADING = 200;
    private static final int TICKS_FOR_DATABASE = 400;

    private final Thread watched = Thread.currentThread();
    private final Runnable giveUp;

    /** Goes up as each program starts and ends, so it is odd while one runs. */
    private volatile long turn;

    private int ticksToInterrupt = TICKS_TO_INTERRUPT;
    private int ticksToGiveUp = TICKS_TO_GIVE_UP;

    private Watchdog(Runnable giveUp) {
        this.giveUp = giveUp;
    }

    /** Watches the calling thread. */
    static Watchdog start(Runnable giveUp) {
        Watchdog watchdog = new Watchdog(giveUp);
        Thread thread = new Thread(watchdog, "mocklesstester-watchdog");
        thread.setDaemon(true);
        thread.start();
        return watchdog;
    }

    synchronized void begin() {
        turn = turn + 1 | 1;
        ticksToInterrupt = TICKS_TO_INTERRUPT;
        ticksToGiveUp = TICKS_TO_GIVE_UP;
    }

    /** Starts timing static initialisers. They are never interrupted, since that would make their class unusable. */
    synchronized void beginInitializer(int millis) {
        begin();
        ticksToInterrupt = Integer.MAX_VALUE;
        ticksToGiveUp = (int) Math.max(1, millis / TICK_MILLIS);
    }

    /** Returns the file and line of the innermost static initialiser that the watched thread is in. */
    String initializerAtWork() {
        return Arrays.stream(watched.getStackTrace())
                .filter(frame -> frame.getMethodName().equals("<clinit>"))
                .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
                .findFirst()
                .orElse("an unknown line");
    }

    /** Stops timing. It blocks for ever once the watchdog has given up, so that one thread answers the engine. */
    synchronized void end() {
        turn = turn + 1 & ~1;
        ScopeLoader.isStartingDatabase = false;
    }

    @Override
    public void run() {
        long last = 0;
        int age = 0;
        int ticks = 0;
        while (true) {
            try {
                TimeUnit.MILLISECONDS.sleep(TICK_MILLIS);
            } catch (InterruptedException byUserCode) {
                continue;
            }
            synchronized (this) {
                age = turn == last && turn % 2 == 1 ? age + 1 : 0;
                boolean mayStartAgain = age < TICKS_FOR_LOADING && ticks < ticksToInterrupt;
                boolean awaitsDatabase = age < TICKS_FOR_DATABASE && ScopeLoader.isStartingDatabase;
                ticks = age == 0 || awaitsDatabase || mayStartAgain && isLoadingAClass() ? 0 : ticks + 1;
                last = turn;
                if (ticks == ticksToInterrupt) {
                    Steps.revoke();
                    watched.interrupt();
                } else if (ticks == ticksToGiveUp) {
                    giveUp.run();
                }
            }
        }
    }

    /** Class loading is not timed: a large library may take seconds, and an interrupt can break it for good. */
    private boolean isLoadingAClass() {
        return Arrays.stream(watched.getStackTrace())
                .anyMatch(frame -> frame.getClassName().equals(ClassLoader.class.getName())
                        && frame.getMethodName().equals("loadClass"));
    }
}
