package dev.mocklesstester.fork.driver;

import java.util.Map;

/** Drives a test framework, which can also find tests. A test is a method with all its rows, whose names may vary. */
public interface FrameworkDriver extends Driver {
    /** Maps each test's id to its name, {@code Class#method}. It is empty if the class is for another framework. */
    Map<String, String> list(Class<?> testClass);

    /** Runs one of the tests that {@link #list} found, with the fixtures of its class. */
    void runListed(Class<?> testClass, String id, Listener listener);
}
