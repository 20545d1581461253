package harm;

import java.util.concurrent.Semaphore;
import java.util.regex.Pattern;

public class Stalls {
    public int harmless(int value) {
        return value > 7 ? 1 : 0;
    }

    public void spin() {
        while (true) {
            try {
                Thread.interrupted();
            } catch (Throwable swallowed) {
                Thread.onSpinWait();
            }
        }
    }

    public boolean sleep() {
        try {
            Thread.sleep(3_600_000);
            return true;
        } catch (InterruptedException e) {
            return false;
        }
    }

    public void deadlock() {
        new Semaphore(0).acquireUninterruptibly();
    }

    public boolean backtrack() {
        return Pattern.matches("(.*a){30}\\1", "a".repeat(60) + "!");
    }
}
