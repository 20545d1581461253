package dev.mocklesstester.worker.existing;

import java.util.Map;

/**
 * One test framework. A test is a method with all of its parameter sets, since their names may change from run to
 * run. Both methods run user code, on the calling thread.
 */
public interface Driver {
    /** From each test's id to its name, {@code Class#method}. Empty if the class is not for this driver. */
    Map<String, String> list(Class<?> testClass);

    /** Runs one test with the fixtures of its class. */
    void run(Class<?> testClass, String id, Listener listener);

    /** Hears of each parameter set, and of a fixture that fails. */
    interface Listener {
        void started();

        void failed(Throwable thrown);
    }
}
