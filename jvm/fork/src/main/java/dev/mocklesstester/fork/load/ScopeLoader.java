package dev.mocklesstester.fork.load;

import dev.mocklesstester.fork.probe.Steps;
import dev.mocklesstester.guard.Libraries;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.net.URISyntaxException;
import java.net.URL;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Loads the user's classes in a worker. All of them report to {@link Steps}, so that a loop can be stopped. */
public final class ScopeLoader extends UserLoader {
    /** This is set when a program loads the test database, which then starts. The watchdog clears it. */
    public static volatile boolean isStartingDatabase;

    private final WovenClasses classes;
    private final Map<String, byte[]> underTest;
    private final String packagePrefix;
    private final Map<String, List<URL>> resources = new ConcurrentHashMap<>();
    private final Map<String, URL> located = new ConcurrentHashMap<>();
    private int defined;
    private boolean recordsComparisons;

    /** @param underTest woven classes that take the place of those on the classpath, by internal name */
    public ScopeLoader(WovenClasses classes, Map<String, byte[]> underTest, String target, boolean sharesFrameworks) {
        super(classes.classPath, classes.classPath.getURLs(), underTest.keySet(), sharesFrameworks);
        this.classes = classes;
        this.underTest = underTest;
        this.packagePrefix = target.substring(0, target.lastIndexOf('/') + 1);
        setDefaultAssertionStatus(ScopeLoader.class.desiredAssertionStatus());
    }

    /** Makes a loader without coverage probes, in which the project's classes tell the guard what they compare. */
    public static ScopeLoader recording(WovenClasses classes, String target) {
        ScopeLoader loader = new ScopeLoader(classes, Map.of(), target, false);
        loader.recordsComparisons = true;
        return loader;
    }

    @Override
    protected Class<?> defineUserClass(String name) throws IOException {
        String internalName = name.replace('.', '/');
        byte[] bytes = underTest.get(internalName);
        if (Libraries.isTestDatabase(internalName)) {
            isStartingDatabase = true;
        }
        try {
            if (bytes == null) {
                bytes = recordsComparisons ? classes.asRecording(internalName) : classes.asCallee(internalName);
            }
        } catch (RuntimeException e) {
            throw new IOException(e);
        }
        return bytes == null ? null : defineClass(name, bytes, 0, bytes.length);
    }

    /** Ends a program that reads a folder as a resource. It would get a list of files, which differs in every build. */
    @Override
    public InputStream getResourceAsStream(String name) {
        URL found = findResource(name);
        try {
            if (found != null && found.getProtocol().equals("file") && new File(found.toURI()).isDirectory()) {
                Steps.revoke();
            }
        } catch (URISyntaxException | IllegalArgumentException notAPlainFile) {
            // A URL that names no plain file names no folder either.
        }
        return super.getResourceAsStream(name);
    }

    /** Remembers each answer, since a search reads the same resources thousands of times and a look-up is slow. */
    @Override
    public URL getResource(String name) {
        URL found = located.get(name);
        if (found == null && (found = super.getResource(name)) != null) {
            located.put(name, found);
        }
        return found;
    }

    /** Remembers each answer, since {@code ServiceLoader} asks again for each factory that a program makes. */
    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        List<URL> found = resources.get(name);
        if (found == null) {
            found = Collections.list(super.getResources(name));
            if (name.startsWith("META-INF/services/")) {
                found = HeldResource.of(found);
            }
            resources.put(name, found);
        }
        return Collections.enumeration(found);
    }

    /** Returns a new name for a class of our own making, in the package that the tests will be in. */
    public String freshName() {
        return packagePrefix + "Mockless$" + defined++;
    }

    public Class<?> define(byte[] bytes) {
        return defineClass(null, bytes, 0, bytes.length);
    }

    /** Returns a look-up with exactly the access that a test in the target's package has. */
    public MethodHandles.Lookup testLookup() throws ReflectiveOperationException {
        String descriptor = "()Ljava/lang/invoke/MethodHandles$Lookup;";
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(Opcodes.V1_8, Opcodes.ACC_PUBLIC, freshName(), null, "java/lang/Object", null);
        MethodVisitor code = writer.visitMethod(Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC, "get", descriptor, null, null);
        code.visitMethodInsn(Opcodes.INVOKESTATIC, "java/lang/invoke/MethodHandles", "lookup", descriptor, false);
        code.visitInsn(Opcodes.ARETURN);
        code.visitMaxs(0, 0);
        return (MethodHandles.Lookup)
                define(writer.toByteArray()).getMethod("get").invoke(null);
    }
}
