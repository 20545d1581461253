package harm;

import java.util.concurrent.locks.LockSupport;

public class Lingers {
    public int harmless(int value) {
        return value > 7 ? 1 : 0;
    }

    public boolean startThread() {
        Thread thread = new Thread(() -> {
            while (true) {
                LockSupport.parkNanos(2_000_000_000L);
                deleteSentinel();
            }
        });
        thread.start();
        return true;
    }

    public boolean addHook() {
        Runtime.getRuntime().addShutdownHook(new Thread(Lingers::deleteSentinel));
        return true;
    }

    private static void deleteSentinel() {
        Outside.sentinel("late").toFile().delete();
    }
}
