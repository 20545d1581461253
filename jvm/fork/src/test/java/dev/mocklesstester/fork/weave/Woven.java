package dev.mocklesstester.fork.weave;

import dev.mocklesstester.fork.probe.Distances;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;

/** A fresh copy of a sample class, with our probes in it and its static initialiser yet to run. */
final class Woven extends ClassLoader {
    private final Class<?> copy;
    private final Layout layout = new Layout();

    Woven(Class<?> sample) {
        super(sample.getClassLoader());
        try (InputStream in = getResourceAsStream(sample.getName().replace('.', '/') + ".class")) {
            byte[] bytes = Weaver.weave(in.readAllBytes(), layout);
            copy = defineClass(sample.getName(), bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new AssertionError(e);
        }
        Distances.resize(layout.branchCount());
    }

    /** Calls a static method, and throws what it throws. */
    Object call(String name, Object... arguments) throws Throwable {
        Method method = Arrays.stream(copy.getDeclaredMethods())
                .filter(candidate -> candidate.getName().equals(name))
                .findFirst()
                .orElseThrow();
        method.setAccessible(true);
        try {
            return method.invoke(null, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
