package dev.mocklesstester.fork.check;

import dev.mocklesstester.fork.load.ClassFile;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.CodeSigner;
import java.security.CodeSource;

/** A disposable copy of the project's classes and of its plain libraries, and so of their static state. */
final class CheckLoader extends URLClassLoader {
    static {
        registerAsParallelCapable();
    }

    private final CheckedClasses classes;
    private final boolean withMutants;

    CheckLoader(CheckedClasses classes, boolean withMutants) {
        super(new URL[0], classes.shared);
        this.classes = classes;
        this.withMutants = withMutants;
        setDefaultAssertionStatus(CheckLoader.class.desiredAssertionStatus());
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            ClassFile file;
            try {
                file = isOfJdk(name) ? null : classes.find(name, withMutants);
            } catch (IOException | RuntimeException e) {
                throw new ClassNotFoundException(name + " could not be instrumented", e);
            }
            if (file == null) {
                return getParent().loadClass(name);
            }
            definePackageOf(name, file);
            CodeSource source = new CodeSource(file.location, (CodeSigner[]) null);
            return defineClass(name, file.bytes, 0, file.bytes.length, source);
        }
    }

    /** The JDK's copy of a class hides that of a jar, as it does in the build. */
    private static boolean isOfJdk(String name) {
        if (name.startsWith("java.")) {
            return true;
        }
        boolean mayBe = name.startsWith("javax.") || name.startsWith("org.w3c.") || name.startsWith("org.xml.");
        return mayBe && getPlatformClassLoader().getResource(name.replace('.', '/') + ".class") != null;
    }

    /** Gives a package the attributes of its jar's manifest, since libraries read their own version from there. */
    private synchronized void definePackageOf(String className, ClassFile file) {
        String name = className.substring(0, Math.max(className.lastIndexOf('.'), 0));
        if (file.manifest != null && !name.isEmpty() && getDefinedPackage(name) == null) {
            definePackage(name, file.manifest, file.location);
        }
    }
}
