package dev.mocklesstester.fork.driver;

import java.util.List;
import java.util.Map;

/** A driver that can also list tests. A parameterised method is one test, since the names of its rows may vary. */
public interface FrameworkDriver extends Driver {
    /** Maps each test's id to its name, {@code Class#method}. A class for another framework gives an empty map. */
    Map<String, String> list(Class<?> testClass);

    /** Runs one of the tests that {@link #list} found, with the fixtures of its class. */
    void runListed(Class<?> testClass, String id, Listener listener);

    /** Runs listed tests of one class in this order, even if the class asks for another. */
    void runInOrder(Class<?> testClass, List<String> ids, Listener listener);
}
