package dev.mocklesstester.fork.driver;

import java.util.List;

/** A way to run test methods. It runs user code on the calling thread, so the caller must have armed the guard. */
public interface Driver {
    /** Runs methods that the class itself declares, in an order of the driver's choice. */
    void run(Class<?> testClass, List<String> methods, Listener listener) throws ReflectiveOperationException;

    /** Receives the events of a run. A parameterised test starts and finishes once for each of its rows. */
    interface Listener {
        void started(String method);

        /** The method is null if the failure belongs to no test, as when a fixture of the class fails. */
        void failed(String method, Throwable thrown);

        /** Reports an assumption that did not hold. The method is null if a fixture made the assumption. */
        default void aborted(String method, Throwable thrown) {}

        default void finished(String method) {}

        /** Reports a test that is disabled, or that the framework did not run. */
        default void skipped(String reason) {}
    }
}
