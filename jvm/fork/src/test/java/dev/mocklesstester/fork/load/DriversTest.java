package dev.mocklesstester.fork.load;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;

import dev.mocklesstester.fork.driver.Driver;
import dev.mocklesstester.fork.driver.Framework;
import dev.mocklesstester.fork.driver.FrameworkDriver;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs the same small class under each framework. The classpath of this test stands for the project's. */
class DriversTest {
    private final ClassLoader context = Thread.currentThread().getContextClassLoader();
    private final List<String> events = new ArrayList<>();
    private ClassPath classPath;

    private final Driver.Listener listener = new Driver.Listener() {
        @Override
        public void started(String method) {
            events.add("started " + method);
        }

        @Override
        public void failed(String method, Throwable thrown) {
            events.add("failed " + method + ": " + thrown.getMessage());
        }

        @Override
        public void finished(String method) {
            events.add("finished " + method);
        }
    };

    @BeforeEach
    void openClassPath() throws IOException {
        classPath = new ClassPath(List.of(System.getProperty("java.class.path").split(File.pathSeparator)));
        Thread.currentThread().setContextClassLoader(classPath);
    }

    @AfterEach
    void closeClassPath() throws IOException {
        Thread.currentThread().setContextClassLoader(context);
        classPath.close();
    }

    @ParameterizedTest
    @EnumSource
    void onlyTheNamedMethodsRun(Framework framework) throws ReflectiveOperationException {
        classPath.driver(framework).run(sample(framework), List.of("fails"), listener);

        assertEquals(List.of("started fails", "failed fails: wrong", "finished fails"), events);
    }

    @ParameterizedTest
    @EnumSource
    void eachListedTestCanBeRunByItsId(Framework framework) throws ReflectiveOperationException {
        FrameworkDriver driver = classPath.driver(framework);
        Class<?> sample = sample(framework);

        Map<String, String> idsByMethod = driver.list(sample).entrySet().stream()
                .collect(Collectors.toMap(test -> test.getValue().split("#")[1], Map.Entry::getKey));
        for (String method : List.of("passes", "isOff", "fails")) {
            driver.runListed(sample, idsByMethod.remove(method), listener);
        }

        assertEquals(Map.of(), idsByMethod);
        assertEquals(
                List.of("started passes", "finished passes", "started fails", "failed fails: wrong", "finished fails"),
                events);
    }

    @Test
    void aDriverLinksAgainstTheProjectsFrameworkAndNotOurs() throws ReflectiveOperationException {
        ClassLoader ofDriver = classPath.driver(Framework.junit4).getClass().getClassLoader();

        assertNotSame(org.junit.Test.class, ofDriver.loadClass("org.junit.Test"));
    }

    private Class<?> sample(Framework framework) throws ClassNotFoundException {
        Map<Framework, Class<?>> samples = Map.of(
                Framework.jupiter,
                ForJupiter.class,
                Framework.junit4,
                ForJunit4.class,
                Framework.testng,
                ForTestNg.class);
        return classPath.loadClass(samples.get(framework).getName());
    }

    static class ForJupiter {
        @Test
        void passes() {}

        @Test
        void fails() {
            throw new AssertionError("wrong");
        }

        @Test
        @org.junit.jupiter.api.Disabled
        void isOff() {}
    }

    public static class ForJunit4 {
        @org.junit.Test
        public void passes() {}

        @org.junit.Test
        public void fails() {
            throw new AssertionError("wrong");
        }

        @org.junit.Test
        @org.junit.Ignore
        public void isOff() {}
    }

    public static class ForTestNg {
        @org.testng.annotations.Test
        public void passes() {}

        @org.testng.annotations.Test
        public void fails() {
            throw new AssertionError("wrong");
        }

        @org.testng.annotations.Test(enabled = false)
        public void isOff() {}
    }
}
