package dev.mocklesstester.gate.bridge;

import java.util.List;

/** A way to run test methods, on the calling thread and in an order of its own. */
public interface Driver {
    void run(Class<?> testClass, List<String> methods, Listener listener) throws ReflectiveOperationException;

    /** Hears what a driver does. */
    interface Listener {
        void started(String method);

        /** The failure is null if the test passed. */
        void finished(String method, Throwable failure);

        /** Something other than a test failed, or was skipped. */
        void problem(String description);
    }
}
