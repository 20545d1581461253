package dev.mocklesstester.fork.driver;

import java.util.List;

/** A way to run test methods. It runs user code on the calling thread, so the caller must have armed the guard. */
public interface Driver {
    /** Runs methods that the class itself declares, in an order of the driver's choice. */
    void run(Class<?> testClass, List<String> methods, Listener listener) throws ReflectiveOperationException;

    /** Hears what the tests do. A parameterised test starts and finishes once for each of its rows. */
    interface Listener {
        void started(String method);

        /** The method is null if the failure belongs to no test, as when a fixture of the class fails. */
        void failed(String method, Throwable thrown);

        /** An assumption did not hold. The method is null if it was a fixture's. */
        default void aborted(String method, Throwable thrown) {}

        default void finished(String method) {}

        /** A test is switched off, or the framework has passed over it. */
        default void skipped(String reason) {}
    }
}
