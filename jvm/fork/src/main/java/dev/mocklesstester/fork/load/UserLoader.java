package dev.mocklesstester.fork.load;

import dev.mocklesstester.guard.StaticState;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Enumeration;
import java.util.Set;

/**
 * A disposable copy of the user's classes, and so of their static state. It opens no jar of its own, and of our classes
 * it sees only the probes. A subclass decides how the classes are instrumented.
 */
public abstract class UserLoader extends URLClassLoader {
    static {
        registerAsParallelCapable();
    }

    private final ClassPath classPath;
    private final Set<String> ownClasses;
    private final boolean sharesFrameworks;

    /**
     * @param urls what user code sees if it asks its loader for the classpath
     * @param ownClasses the internal names of the classes that it defines even if they are in a shared package
     * @param sharesFrameworks whether its tests run under a driver, which must see the same JUnit as they do
     */
    protected UserLoader(ClassPath classPath, URL[] urls, Set<String> ownClasses, boolean sharesFrameworks) {
        super(urls, getPlatformClassLoader());
        this.classPath = classPath;
        this.ownClasses = ownClasses;
        this.sharesFrameworks = sharesFrameworks;
    }

    /** Instruments and defines a class. Returns null if there is no such class. */
    protected abstract Class<?> defineUserClass(String name) throws IOException;

    /** Returns a library's class that another loader defines for this one, or null. */
    protected Class<?> libraryClass(String name) throws ClassNotFoundException {
        return classPath.libraryClass(name);
    }

    /** Makes the guard forget this loader's static state, so that the loader can be garbage-collected. */
    public void discard() {
        StaticState.forget(this);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        boolean isOwn = ownClasses.contains(name.replace('.', '/'));
        Class<?> found = isOwn ? null : classPath.sharedClass(name, sharesFrameworks);
        if (found == null && !isOwn) {
            found = libraryClass(name);
        }
        try {
            found = found != null ? found : defineUserClass(name);
        } catch (IOException e) {
            throw new ClassNotFoundException(name + " could not be instrumented: " + e.getMessage(), e);
        }
        if (found == null) {
            throw new ClassNotFoundException(name);
        }
        return found;
    }

    @Override
    public URL findResource(String name) {
        return classPath.findResource(name);
    }

    @Override
    public Enumeration<URL> findResources(String name) throws IOException {
        return classPath.findResources(name);
    }
}
