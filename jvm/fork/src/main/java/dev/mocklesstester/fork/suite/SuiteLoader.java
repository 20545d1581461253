package dev.mocklesstester.fork.suite;

import dev.mocklesstester.fork.driver.Framework;
import dev.mocklesstester.fork.load.WovenClasses;
import dev.mocklesstester.guard.Rewriter;
import dev.mocklesstester.guard.SuiteHost;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The whole test classpath in one loader, as in the build. Only the project's own classes count their steps. */
public final class SuiteLoader extends URLClassLoader {
    private static final ClassLoader OURS = SuiteLoader.class.getClassLoader();
    private static final String OUR_PACKAGES = "dev.mocklesstester.fork.";

    /** These classes hold what a Java agent was given, so only the system loader's copies are of any use. */
    private static final Set<String> AGENTS = Set.of("net.bytebuddy.agent.Installer");

    /** The guard gives SLF4J's silent provider a working MDC. */
    private static final String LOGGING = "org.slf4j.helpers.";

    static {
        registerAsParallelCapable();
    }

    private final Map<String, byte[]> mutated = new ConcurrentHashMap<>();

    public SuiteLoader(List<String> entries) throws MalformedURLException {
        super(new URL[0], getPlatformClassLoader());
        for (String entry : entries) {
            addURL(Path.of(entry).toUri().toURL());
        }
    }

    /** Has this class file take the place of the one on the classpath. */
    void replace(String internalName, byte[] classFile) {
        mutated.put(internalName, classFile);
    }

    /** Returns a class as it was compiled, or null if there is no such class. The name may be binary or internal. */
    public byte[] original(String name) {
        URL file = locate(name);
        return file == null ? null : read(file);
    }

    boolean has(Framework framework) {
        return framework.requiredClasses.stream().allMatch(name -> locate(name) != null);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (name.startsWith(Framework.DRIVERS)) {
            byte[] driver = read(OURS.getResource(fileOf(name)));
            return defineClass(name, driver, 0, driver.length);
        }
        if (name.startsWith(OUR_PACKAGES) || AGENTS.contains(name) && OURS.getResource(fileOf(name)) != null) {
            return OURS.loadClass(name);
        }
        URL file = locate(name);
        if (file == null) {
            throw new ClassNotFoundException(name);
        }
        try {
            if (file.getProtocol().equals("file")) {
                byte[] replaced = mutated.get(name.replace('.', '/'));
                return define(
                        name, WovenClasses.weave(replaced != null ? replaced : read(file), false), folderOf(file));
            }
            boolean isRewritten = SuiteHost.checksLibraries() || name.startsWith(LOGGING);
            return isRewritten ? defineRewritten(name, file) : super.findClass(name);
        } catch (IOException | RuntimeException e) {
            throw new ClassNotFoundException(name + " could not be instrumented: " + e.getMessage(), e);
        }
    }

    private Class<?> defineRewritten(String name, URL file) throws IOException {
        JarURLConnection jar = (JarURLConnection) file.openConnection();
        String packageName = name.substring(0, Math.max(name.lastIndexOf('.'), 0));
        synchronized (mutated) {
            // Libraries read their own version from their package.
            if (jar.getManifest() != null && !packageName.isEmpty() && getDefinedPackage(packageName) == null) {
                definePackage(packageName, jar.getManifest(), jar.getJarFileURL());
            }
        }
        return define(name, Rewriter.rewrite(read(file)), jar.getJarFileURL());
    }

    private Class<?> define(String name, byte[] bytes, URL entry) {
        return defineClass(name, bytes, 0, bytes.length, new CodeSource(entry, (CodeSigner[]) null));
    }

    /** Returns the entry of the classpath that holds this class file. */
    public URL folderOf(URL classFile) {
        for (URL entry : getURLs()) {
            if (classFile.getPath().startsWith(entry.getPath())) {
                return entry;
            }
        }
        return null;
    }

    private URL locate(String name) {
        return findResource(fileOf(name));
    }

    private static String fileOf(String name) {
        return name.replace('.', '/') + ".class";
    }

    private static byte[] read(URL file) {
        try (InputStream in = file.openStream()) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
