package dev.mocklesstester.gate.run;

import dev.mocklesstester.gate.Command.Framework;
import dev.mocklesstester.gate.bridge.Driver;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;

/**
 * Holds the project's test framework and database for the life of the JVM, as loading them costs more than a suite.
 * Its parent is
 * the platform loader, so the gate's own libraries are out of sight.
 */
final class JunitLoader extends URLClassLoader {
    private static final String BRIDGE = "dev.mocklesstester.gate.bridge.";
    private static final String DRIVERS = "dev.mocklesstester.gate.junit.";
    private static final List<String> SHARED = List.of(
            BRIDGE,
            "org.junit.",
            "junit.",
            "org.opentest4j.",
            "org.apiguardian.",
            "org.hamcrest.",
            "org.testng.",
            "org.h2.",
            "org.hsqldb.");

    static {
        registerAsParallelCapable();
    }

    JunitLoader(URL[] classpath) {
        super(classpath, getPlatformClassLoader());
    }

    /** Whether user code must get this class from here. */
    static boolean provides(String name) {
        for (String prefix : SHARED) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    Driver newDriver(Framework framework) throws ReflectiveOperationException {
        String name = framework == Framework.jupiter ? "Jupiter" : framework == Framework.testng ? "TestNg" : "Junit4";
        return loadClass(DRIVERS + name + "Driver")
                .asSubclass(Driver.class)
                .getConstructor()
                .newInstance();
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        ClassLoader gate = JunitLoader.class.getClassLoader();
        if (name.startsWith(BRIDGE)) {
            return gate.loadClass(name);
        }
        if (!name.startsWith(DRIVERS)) {
            return super.findClass(name);
        }
        try (InputStream in = gate.getResourceAsStream(name.replace('.', '/') + ".class")) {
            if (in == null) {
                throw new ClassNotFoundException(name);
            }
            byte[] bytes = in.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }
}
