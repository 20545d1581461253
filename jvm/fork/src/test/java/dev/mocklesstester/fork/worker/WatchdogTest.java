package dev.mocklesstester.fork.worker;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class WatchdogTest {
    @Test
    void aProgramIsNotInterruptedWhileItLoadsAClass() throws ClassNotFoundException {
        ClassLoader slow = new ClassLoader(null) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                try {
                    Thread.sleep(2500);
                } catch (InterruptedException e) {
                    throw new ClassNotFoundException(name, e);
                }
                return String.class;
            }
        };
        Watchdog watchdog = Watchdog.start(() -> {});

        watchdog.begin();
        try {
            assertEquals(String.class, slow.loadClass("large.Library"));
        } finally {
            watchdog.end();
        }
    }
}
