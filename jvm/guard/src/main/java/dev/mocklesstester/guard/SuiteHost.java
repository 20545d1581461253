package dev.mocklesstester.guard;

import java.io.IOException;
import java.net.SocketException;
import java.net.UnknownHostException;

/**
 * The rules for a JVM that runs only the project's own tests, one after another as the build does. A Spring context
 * outlives the test that started it, so there threads, waits, static state and the JDK's settings are not checked. They
 * end with the JVM. Files, the network, processes, native code and {@code neverCall} are stopped as in any other.
 */
public final class SuiteHost {
    private static final String[] TEST_TOOLS = {
        "org/junit/",
        "junit/",
        "org/opentest4j/",
        "org/apiguardian/",
        "org/hamcrest/",
        "org/testng/",
        "org/assertj/",
        "org/mockito/",
        "org/easymock/",
        "org/objenesis/",
        "net/bytebuddy/"
    };

    private static volatile boolean isOn;

    private SuiteHost() {}

    /** Guards this thread for the rest of its life. {@code tests} is the loader of all tests and of their code. */
    public static void begin(ClassLoader tests) {
        Guard.watch(tests);
        ThreadRole.current().distrust();
        isOn = true;
    }

    /** Whether the libraries' classes need the {@link Rewriter} too, which takes seconds for a framework. */
    public static boolean checksLibraries() {
        return NeverCall.isInUse();
    }

    /** Whether a class belongs to a test framework, an assertion library or a mock library. */
    public static boolean isTestTool(String internalName) {
        return Names.startsWithAny(internalName, TEST_TOOLS);
    }

    static boolean isOn() {
        return isOn;
    }

    /** A shutdown hook does no harm, as this JVM is halted or killed, and so never runs one. */
    static boolean allows(String kind) {
        return isOn && (kind.equals("setting") || kind.equals("shutdown-hook"));
    }

    /**
     * Fails a question about the network as on a machine that has none. Frameworks ask for the host's name as they
     * start, and go on without it, but not after an error.
     */
    static void failAsIfOffline(String hookedMethod) {
        if (isOn && hookedMethod.startsWith("InetAddress.")) {
            SuiteHost.<RuntimeException>raise(new UnknownHostException("the guard allows no name look-up"));
        }
        if (isOn && hookedMethod.startsWith("NetworkInterface.")) {
            SuiteHost.<RuntimeException>raise(new SocketException("the guard allows no network"));
        }
    }

    @SuppressWarnings("unchecked")
    private static <E extends Exception> void raise(IOException declaredByTheHookedMethod) throws E {
        throw (E) declaredByTheHookedMethod;
    }
}
