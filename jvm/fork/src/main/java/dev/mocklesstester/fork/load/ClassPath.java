package dev.mocklesstester.fork.load;

import dev.mocklesstester.fork.driver.Driver;
import dev.mocklesstester.fork.driver.Framework;
import dev.mocklesstester.fork.driver.FrameworkDriver;
import dev.mocklesstester.fork.mutant.MutantSwitch;
import dev.mocklesstester.fork.probe.Steps;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * The project's test classpath, open for the life of the JVM. Each {@link UserLoader} reads its class files from here.
 *
 * <p>This loader itself defines only the test frameworks, our drivers for them, and embedded databases. Those take
 * longer to load than a suite takes to run, so all copies of the user's classes share them. Its parent is the platform
 * loader, which hides our own libraries.
 */
public final class ClassPath extends URLClassLoader {
    private static final String[] FRAMEWORKS = {
        "org.junit.", "junit.", "org.opentest4j.", "org.apiguardian.", "org.hamcrest.", "org.testng."
    };
    private static final String[] DATABASES = {"org.h2.", "org.hsqldb."};

    /** Instrumented code calls these classes of ours, and no others. */
    private static final String[] PROBES = {Steps.class.getPackageName() + '.', MutantSwitch.class.getName()};

    private static final ClassLoader OURS = ClassPath.class.getClassLoader();

    static {
        registerAsParallelCapable();
    }

    private final Map<Framework, FrameworkDriver> drivers = new EnumMap<>(Framework.class);

    public ClassPath(List<String> entries) throws MalformedURLException {
        super(new URL[0], getPlatformClassLoader());
        for (String entry : entries) {
            addURL(Path.of(entry).toUri().toURL());
        }
    }

    /** Returns where a class file is, or null if there is no such class. The name may be binary or internal. */
    public URL locate(String className) {
        return findResource(className.replace('.', '/') + ".class");
    }

    /** Returns the bytes of a class file, or null if there is no such class. */
    public byte[] read(String className) {
        URL file = locate(className);
        if (file == null) {
            return null;
        }
        try (InputStream in = file.openStream()) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Whether a class is the project's own, which are in folders, and not a library's. */
    public boolean isInFolder(String className) {
        URL file = locate(className);
        return file != null && file.getProtocol().equals("file");
    }

    public static boolean isFramework(String className) {
        return startsWithAny(className, FRAMEWORKS);
    }

    /** Whether a class belongs to a test framework, an embedded database or our probes, and so is not the user's. */
    public static boolean isInfrastructure(String className) {
        return isFramework(className) || startsWithAny(className, DATABASES) || startsWithAny(className, PROBES);
    }

    /** Returns a probe, database or framework class, which all {@link UserLoader}s share, or null for any other. */
    Class<?> sharedClass(String name, boolean withFrameworks) throws ClassNotFoundException {
        if (startsWithAny(name, PROBES)) {
            return OURS.loadClass(name);
        }
        boolean isDatabase = startsWithAny(name, DATABASES) && !isInFolder(name);
        return isDatabase || withFrameworks && isFramework(name) ? loadClass(name) : null;
    }

    public boolean has(Framework framework) {
        return framework.requiredClasses.stream().allMatch(name -> locate(name) != null);
    }

    /** Returns the driver of a framework, linked against the project's own version of it. */
    public FrameworkDriver driver(Framework framework) throws ReflectiveOperationException {
        if (!drivers.containsKey(framework)) {
            Thread thread = Thread.currentThread();
            ClassLoader context = thread.getContextClassLoader();
            // Switch the context loader, or JUnit's launcher would run the project's listeners with no guard armed.
            thread.setContextClassLoader(OURS);
            try {
                Object driver =
                        loadClass(framework.driverClass).getConstructor().newInstance();
                drivers.put(framework, (FrameworkDriver) driver);
            } finally {
                thread.setContextClassLoader(context);
            }
        }
        return drivers.get(framework);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (name.startsWith(Framework.DRIVERS)) {
            return defineDriver(name);
        }
        // A driver implements our interfaces, so it must see the same copy of them as we do.
        return name.startsWith(Driver.class.getPackageName()) ? OURS.loadClass(name) : super.findClass(name);
    }

    private Class<?> defineDriver(String name) throws ClassNotFoundException {
        try (InputStream in = OURS.getResourceAsStream(name.replace('.', '/') + ".class")) {
            if (in == null) {
                throw new ClassNotFoundException(name);
            }
            byte[] bytes = in.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    private static boolean startsWithAny(String name, String[] prefixes) {
        for (String prefix : prefixes) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }
}
