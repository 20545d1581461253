package dev.mocklesstester.worker.existing;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The project's test frameworks, loaded once for the life of the JVM and without probes, so that they spend no test's steps. */
final class Frameworks extends URLClassLoader {
    private static final String DRIVERS = Driver.class.getPackageName() + ".junit.";

    static {
        registerAsParallelCapable();
    }

    /** One for each framework that the project has. */
    final List<Driver> drivers = new ArrayList<>();

    /** For a realm: it has the JDK and JUnit, and none of the user's classes or resources. */
    final ClassLoader parent = new ClassLoader(getPlatformClassLoader()) {
        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (Stream.of("org.junit.", "junit.", "org.opentest4j.", "org.apiguardian.", "org.hamcrest.", "org.testng.")
                    .noneMatch(name::startsWith)) {
                throw new ClassNotFoundException(name);
            }
            return Frameworks.this.loadClass(name);
        }
    };

    Frameworks(List<String> classpath) throws MalformedURLException, ReflectiveOperationException {
        super(new URL[0], getPlatformClassLoader());
        for (String entry : classpath) {
            addURL(new File(entry).toURI().toURL());
        }
        addDriver("JupiterTests", "org/junit/jupiter/engine/JupiterTestEngine", "org/junit/platform/launcher/Launcher");
        addDriver("VintageTests", "org/junit/runner/Request");
        addDriver("TestNgTests", "org/testng/TestNG");
    }

    private void addDriver(String name, String... needs) throws ReflectiveOperationException {
        if (Stream.of(needs).allMatch(need -> findResource(need + ".class") != null)) {
            drivers.add((Driver) loadClass(DRIVERS + name).getConstructor().newInstance());
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        ClassLoader worker = Frameworks.class.getClassLoader();
        if (name.startsWith(Driver.class.getName())) {
            return worker.loadClass(name);
        }
        if (!name.startsWith(DRIVERS)) {
            return super.findClass(name);
        }
        try (InputStream in = worker.getResourceAsStream(name.replace('.', '/') + ".class")) {
            byte[] bytes = in.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }
}
