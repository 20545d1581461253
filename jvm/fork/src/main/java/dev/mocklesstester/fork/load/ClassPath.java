package dev.mocklesstester.fork.load;

import dev.mocklesstester.fork.driver.Driver;
import dev.mocklesstester.fork.driver.Framework;
import dev.mocklesstester.fork.driver.FrameworkDriver;
import dev.mocklesstester.fork.mutant.MutantSwitch;
import dev.mocklesstester.fork.probe.Steps;
import dev.mocklesstester.guard.Libraries;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;

/**
 * The project's test classpath, open for the life of the JVM. Each {@link UserLoader} reads its class files from here.
 *
 * <p>This loader itself defines only the test frameworks and our drivers for them. Those take longer to load than a
 * suite takes to run, so all copies of the user's classes share them. They share embedded databases too, and all the
 * jars of an application, through a {@link LibraryLoader}. Its parent is the platform loader, which hides our libraries.
 */
public final class ClassPath extends URLClassLoader {
    private static final String[] FRAMEWORKS = {
        "org.junit.", "junit.", "org.opentest4j.", "org.apiguardian.", "org.hamcrest.", "org.testng."
    };

    /** A project that has one of these classes in a jar is an application. */
    private static final String[] APPLICATION_FRAMEWORKS = {
        "org.springframework.context.ApplicationContext",
        "org.springframework.jdbc.core.JdbcTemplate",
        "org.hibernate.Session",
        "org.apache.ibatis.session.SqlSession",
        "org.flywaydb.core.Flyway",
        "liquibase.Liquibase"
    };

    /** Instrumented code calls these classes of ours, and no others. */
    private static final String[] PROBES = {Steps.class.getPackageName() + '.', MutantSwitch.class.getName()};

    private static final ClassLoader OURS = ClassPath.class.getClassLoader();

    static {
        registerAsParallelCapable();
    }

    private final Map<Framework, FrameworkDriver> drivers = new EnumMap<>(Framework.class);

    private final Map<String, Boolean> inJar = new ConcurrentHashMap<>();
    private final boolean isApplication;
    private LibraryLoader libraries;

    public ClassPath(List<String> entries) throws MalformedURLException {
        super(new URL[0], getPlatformClassLoader());
        for (String entry : entries) {
            addURL(Path.of(entry).toUri().toURL());
        }
        isApplication = Arrays.stream(APPLICATION_FRAMEWORKS).anyMatch(this::isInJar);
    }

    /** Whether the project has Spring, Hibernate or the like, whose jars take too long to be loaded more than once. */
    public boolean isApplication() {
        return isApplication;
    }

    /** Says how the libraries that all loaders share are prepared. It must be called before any class is loaded. */
    public void shareLibraries(BiFunction<String, byte[], byte[]> weave) {
        libraries = new LibraryLoader(this, weave);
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

    boolean isInJar(String className) {
        Boolean known = inJar.get(className);
        if (known == null) {
            URL file = locate(className);
            known = file != null && file.getProtocol().equals("jar");
            inJar.put(className, known);
        }
        return known;
    }

    public static boolean isFramework(String className) {
        return startsWithAny(className, FRAMEWORKS);
    }

    /** Whether a class belongs to a test framework, an embedded database or our probes, and so is not the user's. */
    public static boolean isInfrastructure(String className) {
        return isFramework(className) || isDatabase(className) || startsWithAny(className, PROBES);
    }

    private static boolean isDatabase(String className) {
        return Libraries.isDatabase(className.replace('.', '/'));
    }

    /** Returns a probe or a test framework's class, which all {@link UserLoader}s share, or null for any other. */
    Class<?> sharedClass(String name, boolean withFrameworks) throws ClassNotFoundException {
        if (startsWithAny(name, PROBES)) {
            return OURS.loadClass(name);
        }
        return (withFrameworks || isApplication) && isFramework(name) ? loadClass(name) : null;
    }

    /** Returns a library's class if all {@link UserLoader}s share it, or else null. */
    Class<?> libraryClass(String name) throws ClassNotFoundException {
        return (isApplication || isDatabase(name)) && isInJar(name) ? libraries.loadClass(name) : null;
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
