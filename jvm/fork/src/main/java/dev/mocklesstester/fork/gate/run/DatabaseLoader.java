package dev.mocklesstester.fork.gate.run;

import dev.mocklesstester.fork.gate.run.ClassFiles.Reporting;
import dev.mocklesstester.fork.program.Interpreter;
import dev.mocklesstester.guard.Libraries;
import java.util.Locale;
import java.util.Map;
import org.objectweb.asm.ClassReader;

/** Keeps one loader for the test classes that use the test database, since that starts anew in each loader. */
final class DatabaseLoader {
    private static final int CONSTANT_CLASS = 7;

    private final ClassFiles classFiles;
    private TestLoader kept;

    DatabaseLoader(ClassFiles classFiles) {
        this.classFiles = classFiles;
    }

    /** Returns the binary name of the test database if one of these classes names it, or else null. */
    static String databaseOf(Map<String, byte[]> classes) {
        for (byte[] bytes : classes.values()) {
            ClassReader reader = new ClassReader(bytes);
            char[] buffer = new char[reader.getMaxStringLength()];
            for (int item = 1; item < reader.getItemCount(); item++) {
                int offset = reader.getItem(item);
                if (offset > 0 && reader.readByte(offset - 1) == CONSTANT_CLASS) {
                    String name = reader.readUTF8(offset, buffer);
                    if (Libraries.isTestDatabase(name)) {
                        return name.replace('/', '.');
                    }
                }
            }
        }
        return null;
    }

    /** Returns a loader of these classes whose database has started, so that no test's time limit pays for that. */
    TestLoader take(String database, Map<String, byte[]> classes) {
        TestLoader loader = kept;
        kept = null;
        if (loader != null && loader.adopt(classes)) {
            return loader;
        }
        if (loader != null) {
            loader.discard();
        }
        loader = new TestLoader(classFiles, classes, Reporting.NOTHING);
        Thread thread = Thread.currentThread();
        ClassLoader ours = thread.getContextClassLoader();
        thread.setContextClassLoader(loader);
        Locale format = Locale.getDefault(Locale.Category.FORMAT);
        // Liquibase writes its own time stamps in the locale's digits, which no database reads. That is no fault of a
        // test.
        if (loader.getResource("liquibase/Liquibase.class") != null) {
            Locale.setDefault(Locale.Category.FORMAT, Locale.US);
        }
        try {
            // If it does not start, each test fails and says so.
            Interpreter.initialize(database, loader);
        } finally {
            thread.setContextClassLoader(ours);
            Locale.setDefault(Locale.Category.FORMAT, format);
        }
        return loader;
    }

    void keep(TestLoader loader) {
        kept = loader;
    }
}
