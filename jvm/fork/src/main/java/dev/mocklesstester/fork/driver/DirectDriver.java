package dev.mocklesstester.fork.driver;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Calls a JUnit test and its set-up and tear-down directly. A test meets hundreds of mutants, and JUnit takes longer to
 * find it each time than the test takes to run. Anything with a rule, an extension or parameters is left to JUnit.
 */
public final class DirectDriver {
    private static final String JUNIT_4_TEST = "org.junit.Test";
    private static final Set<String> TESTS = Set.of(JUNIT_4_TEST, "org.junit.jupiter.api.Test");
    private static final Set<String> BEFORE = Set.of("org.junit.Before", "org.junit.jupiter.api.BeforeEach");
    private static final Set<String> AFTER = Set.of("org.junit.After", "org.junit.jupiter.api.AfterEach");
    private static final Set<String> FIXTURES_OF_CLASS = Set.of("BeforeClass", "AfterClass", "BeforeAll", "AfterAll");

    private static final ClassValue<DirectDriver> OF_CLASS = new ClassValue<>() {
        @Override
        protected DirectDriver computeValue(Class<?> type) {
            return new DirectDriver(type);
        }
    };

    private final Map<String, Method> tests = new HashMap<>();
    private final List<Method> before = new ArrayList<>();
    private final List<Method> after = new ArrayList<>();
    private final Constructor<?> constructor;
    private boolean isPlain;

    private DirectDriver(Class<?> testClass) {
        Constructor<?>[] constructors = testClass.getDeclaredConstructors();
        constructor = constructors[0];
        isPlain = constructors.length == 1 && constructor.getParameterCount() == 0 && constructor.trySetAccessible();
        Set<String> overridden = new HashSet<>();
        for (Class<?> level = testClass; level != Object.class; level = level.getSuperclass()) {
            isPlain &= level.getInterfaces().length == 0
                    && isInert(level)
                    && Arrays.stream(level.getDeclaredFields()).allMatch(DirectDriver::isInert);
            for (Method method : level.getDeclaredMethods()) {
                add(method, !overridden.add(method.getName() + Arrays.toString(method.getParameterTypes())));
            }
        }
    }

    /** Returns false, and runs nothing, if the test needs its framework. */
    public static boolean tryToRun(Class<?> testClass, String method, Driver.Listener listener) {
        DirectDriver driver = OF_CLASS.get(testClass);
        Method test = driver.tests.get(method);
        if (!driver.isPlain || test == null) {
            return false;
        }
        listener.started(method);
        try {
            driver.run(test);
        } catch (ReflectiveOperationException e) {
            Throwable thrown = e instanceof InvocationTargetException ? e.getCause() : e;
            String name = thrown.getClass().getName();
            if (name.endsWith(".AssumptionViolatedException") || name.endsWith(".TestAbortedException")) {
                listener.aborted(method, thrown);
            } else {
                listener.failed(method, thrown);
            }
        }
        listener.finished(method);
        return true;
    }

    private void add(Method method, boolean isOverridden) {
        for (Annotation annotation : method.getAnnotations()) {
            String name = annotation.annotationType().getName();
            boolean isCallable = method.getParameterCount() == 0 && !isOverridden && method.trySetAccessible();
            if (BEFORE.contains(name)) {
                isPlain &= isCallable;
                before.add(0, method);
            } else if (AFTER.contains(name)) {
                isPlain &= isCallable;
                after.add(method);
            } else if (TESTS.contains(name) && isCallable && isInert(method)) {
                tests.put(method.getName(), method);
            } else if (FIXTURES_OF_CLASS.contains(annotation.annotationType().getSimpleName())
                    || name.endsWith("Rule")) {
                isPlain = false;
            }
        }
    }

    private static boolean isInert(AnnotatedElement element) {
        return Arrays.stream(element.getAnnotations()).allMatch(PlainDriver::isInert);
    }

    private void run(Method test) throws ReflectiveOperationException {
        Object instance = constructor.newInstance();
        try {
            for (Method setUp : before) {
                setUp.invoke(instance);
            }
            call(test, instance);
        } finally {
            for (Method tearDown : after) {
                tearDown.invoke(instance);
            }
        }
    }

    private static void call(Method test, Object instance) throws ReflectiveOperationException {
        Class<?> expected = expectedBy(test);
        try {
            test.invoke(instance);
        } catch (InvocationTargetException e) {
            if (expected == null || !expected.isInstance(e.getCause())) {
                throw e;
            }
            return;
        }
        if (expected != null) {
            throw new InvocationTargetException(new AssertionError("Expected " + expected.getName()));
        }
    }

    /** Returns the class in JUnit 4's {@code @Test(expected = …)}, or null. */
    private static Class<?> expectedBy(Method test) throws ReflectiveOperationException {
        for (Annotation annotation : test.getAnnotations()) {
            if (annotation.annotationType().getName().equals(JUNIT_4_TEST)) {
                Class<?> expected = (Class<?>)
                        annotation.annotationType().getMethod("expected").invoke(annotation);
                return expected.getName().equals(JUNIT_4_TEST + "$None") ? null : expected;
            }
        }
        return null;
    }
}
