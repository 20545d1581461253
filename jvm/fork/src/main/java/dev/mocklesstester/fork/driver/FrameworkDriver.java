package dev.mocklesstester.fork.driver;

import java.util.Map;

/**
 * Drives one test framework, which can also find the tests of a class. A test is a method with all of its rows, since
 * the names of rows may change from run to run.
 */
public interface FrameworkDriver extends Driver {
    /** Maps each test's id to its name, {@code Class#method}. It is empty if the class is for another framework. */
    Map<String, String> list(Class<?> testClass);

    /** Runs one of the tests that {@link #list} found, with the fixtures of its class. */
    void runListed(Class<?> testClass, String id, Listener listener);
}
