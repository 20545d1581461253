package dev.mocklesstester.guard;

import java.io.PrintStream;
import java.util.Properties;

/** The JDK's entry points, apart from those for files, call these first. Each returns or throws {@link Blocked}. */
public final class Hooks {
    private static Properties systemProperties;

    private Hooks() {}

    static void protect(Properties properties) {
        systemProperties = properties;
    }

    public static void block(String kind, String what) {
        if (ThreadRole.isGuarded()) {
            throw stop(kind, what);
        }
    }

    /** Blocks an effect only if user code asked for it, since the JDK also has it when it initialises lazily. */
    public static void blockUnlessJdk(String kind, String what) {
        if (ThreadRole.isGuarded() && !SuiteHost.allows(kind) && !Callers.isJdk()) {
            throw stop(kind, what);
        }
    }

    private static Blocked stop(String kind, String what) {
        Blocked blocked = Guard.trip(kind, what);
        SuiteHost.failAsIfOffline(what);
        return blocked;
    }

    public static void setOut(PrintStream stream) {
        if (!StandardStreams.mayCapture(StandardStreams.OUT, System.out, stream)) {
            blockUnlessJdk("setting", "System.setOut");
        }
    }

    public static void setErr(PrintStream stream) {
        if (!StandardStreams.mayCapture(StandardStreams.ERR, System.err, stream)) {
            blockUnlessJdk("setting", "System.setErr");
        }
    }

    public static void putProperty(Properties properties, Object key, Object value) {
        if (properties != systemProperties) {
            return;
        }
        boolean isInitialising = ThreadRole.current().initialisers > 0 && !Callers.isJdk();
        if (!isInitialising || key == null || value == null || !InitialiserProperties.add(properties, key, value)) {
            changeProperties(properties);
        }
    }

    public static void removeProperty(Properties properties, Object key) {
        if (properties == systemProperties
                && (ThreadRole.current().initialisers == 0 || !InitialiserProperties.has(key))) {
            changeProperties(properties);
        }
    }

    public static void changeProperties(Properties properties) {
        if (properties == systemProperties) {
            blockUnlessJdk("setting", "changes a system property");
        }
    }
}
