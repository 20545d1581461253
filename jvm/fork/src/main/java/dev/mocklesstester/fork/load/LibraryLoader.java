package dev.mocklesstester.fork.load;

import dev.mocklesstester.guard.Libraries;
import dev.mocklesstester.guard.Rewriter;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.jar.Manifest;

/**
 * Defines the classes of jars once for all copies of the user's classes. Hibernate alone takes seconds to load, and
 * each class under test has several copies. It never defines a class from a folder, so no library holds a stale one.
 */
final class LibraryLoader extends UserLoader {
    static {
        registerAsParallelCapable();
    }

    private final ClassPath classPath;
    private final BiFunction<String, byte[], byte[]> weave;

    /** @param weave prepares a class, given its internal name, unless it is an engine's */
    LibraryLoader(ClassPath classPath, BiFunction<String, byte[], byte[]> weave) {
        super(classPath, new URL[0], Set.of(), true);
        this.classPath = classPath;
        this.weave = weave;
    }

    @Override
    protected Class<?> libraryClass(String name) {
        return null;
    }

    @Override
    protected Class<?> defineUserClass(String name) throws IOException {
        if (!classPath.isInJar(name)) {
            return null;
        }
        JarURLConnection jar = (JarURLConnection) classPath.locate(name).openConnection();
        byte[] original = jar.getJarFile().getInputStream(jar.getJarEntry()).readAllBytes();
        String internalName = name.replace('.', '/');
        byte[] bytes = Libraries.isEngine(internalName)
                ? Rewriter.rewriteEngine(original)
                : weave.apply(internalName, original);
        definePackageOf(name, jar);
        return defineClass(name, bytes, 0, bytes.length, new CodeSource(jar.getJarFileURL(), (CodeSigner[]) null));
    }

    /** Gives a package the attributes of its jar's manifest, since libraries read their own version from there. */
    private synchronized void definePackageOf(String className, JarURLConnection jar) throws IOException {
        String name = className.substring(0, Math.max(className.lastIndexOf('.'), 0));
        if (name.isEmpty() || getDefinedPackage(name) != null) {
            return;
        }
        Manifest manifest = jar.getManifest();
        if (manifest != null) {
            definePackage(name, manifest, jar.getJarFileURL());
        }
    }
}
