package dev.mocklesstester.fork.gate.run;

import dev.mocklesstester.fork.gate.run.ClassFiles.Reporting;
import dev.mocklesstester.fork.load.ClassFile;
import dev.mocklesstester.fork.load.UserLoader;
import java.io.IOException;
import java.net.URL;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** Loads the user's classes for a candidate test. They have no step budget, and see their jars as in the build. */
final class TestLoader extends UserLoader {
    static {
        registerAsParallelCapable();
    }

    private final ClassFiles classFiles;
    private final Map<String, byte[]> testClasses;
    private final Reporting reporting;
    private final AtomicLong bytesDefined = new AtomicLong();

    /** @param testClasses the classes of the test's source, by internal name */
    TestLoader(ClassFiles classFiles, Map<String, byte[]> testClasses, Reporting reporting) {
        super(classFiles.classPath, new URL[0], testClasses.keySet(), true);
        this.classFiles = classFiles;
        this.testClasses = testClasses;
        this.reporting = reporting;
    }

    /** Takes on the classes of a further test, unless it has other classes by those names. */
    boolean adopt(Map<String, byte[]> classes) {
        for (Map.Entry<String, byte[]> other : classes.entrySet()) {
            byte[] own = testClasses.get(other.getKey());
            boolean isTaken = own == null
                    ? findLoadedClass(other.getKey().replace('/', '.')) != null
                    : !Arrays.equals(own, other.getValue());
            if (isTaken) {
                return false;
            }
        }
        testClasses.putAll(classes);
        return true;
    }

    /** Returns the size of the classes defined so far, a measure of cost that does not depend on the machine. */
    long bytesDefined() {
        return bytesDefined.get();
    }

    @Override
    protected Class<?> defineUserClass(String name) throws IOException {
        byte[] ofTheTest = testClasses.get(name.replace('.', '/'));
        ClassFile file = ofTheTest != null ? new ClassFile(ofTheTest, null, null) : classFiles.find(name, reporting);
        if (file == null) {
            return null;
        }
        definePackageOf(name, file);
        bytesDefined.addAndGet(file.bytes.length);
        CodeSource source = file.location == null ? null : new CodeSource(file.location, (CodeSigner[]) null);
        return defineClass(name, file.bytes, 0, file.bytes.length, source);
    }

    /** Gives a package the attributes of its jar's manifest, since libraries read their own version from there. */
    private synchronized void definePackageOf(String className, ClassFile file) {
        String name = className.substring(0, Math.max(className.lastIndexOf('.'), 0));
        if (file.manifest != null && !name.isEmpty() && getDefinedPackage(name) == null) {
            definePackage(name, file.manifest, file.location);
        }
    }
}
