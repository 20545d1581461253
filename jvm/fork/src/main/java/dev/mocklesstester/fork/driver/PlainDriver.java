package dev.mocklesstester.fork.driver;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Calls test methods directly. For a class with no fixtures that is all that JUnit does, at far less cost. */
public final class PlainDriver implements Driver {
    private static final Set<String> INERT_ANNOTATIONS = Set.of(
            "java.lang.Deprecated",
            "java.lang.SafeVarargs",
            "org.junit.Test",
            "org.junit.experimental.categories.Category",
            "org.junit.jupiter.api.DisplayName",
            "org.junit.jupiter.api.Tag",
            "org.junit.jupiter.api.Test",
            "org.testng.annotations.Test");

    /** Returns false if the class has a fixture, a rule, an extension or a supertype, which need a framework. */
    public static boolean canRun(Class<?> testClass) {
        Constructor<?>[] constructors = testClass.getDeclaredConstructors();
        return testClass.getSuperclass() == Object.class
                && testClass.getInterfaces().length == 0
                && constructors.length == 1
                && constructors[0].getParameterCount() == 0
                && Stream.of(
                                new AnnotatedElement[] {testClass},
                                testClass.getDeclaredFields(),
                                testClass.getDeclaredMethods())
                        .flatMap(Arrays::stream)
                        .flatMap(element -> Arrays.stream(element.getAnnotations()))
                        .allMatch(PlainDriver::isInert);
    }

    static boolean isInert(Annotation annotation) {
        return INERT_ANNOTATIONS.contains(annotation.annotationType().getName());
    }

    @Override
    public void run(Class<?> testClass, List<String> methods, Listener listener) throws ReflectiveOperationException {
        Constructor<?> constructor = testClass.getDeclaredConstructor();
        constructor.setAccessible(true);
        for (String name : methods) {
            Method method = testClass.getDeclaredMethod(name);
            method.setAccessible(true);
            listener.started(name);
            try {
                method.invoke(constructor.newInstance());
            } catch (InvocationTargetException e) {
                listener.failed(name, e.getCause());
            } catch (LinkageError e) {
                listener.failed(name, e);
            }
            listener.finished(name);
        }
    }
}
