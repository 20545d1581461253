package dev.mocklesstester.fork.probe;

/** Tells an exception that user code meant to throw from one that happened to it. Woven code calls it. */
public final class Throws {
    private static Throwable explicit;
    private static boolean inPrecondition;

    private Throws() {}

    public static void reset() {
        explicit = null;
        inPrecondition = false;
    }

    public static boolean isDeliberate(Throwable thrown) {
        return (thrown == explicit || (inPrecondition && isFromHelper(thrown)))
                && thrown instanceof Exception
                && !wrapsAnAccident(thrown);
    }

    /**
     * Checks that a precondition helper threw this very exception. User code may have caught the helper's, and then
     * have had an accident.
     */
    private static boolean isFromHelper(Throwable thrown) {
        if (!(thrown instanceof NullPointerException
                || thrown instanceof IndexOutOfBoundsException
                || thrown instanceof ClassCastException
                || thrown instanceof ArithmeticException)) {
            return true;
        }
        StackTraceElement[] trace = thrown.getStackTrace();
        String thrower = trace.length == 0 ? "" : trace[0].getClassName();
        return thrower.equals("java.util.Objects") || thrower.startsWith("jdk.internal.util.Preconditions");
    }

    private static boolean wrapsAnAccident(Throwable thrown) {
        Throwable cause = thrown.getCause();
        return cause instanceof VirtualMachineError || cause instanceof LinkageError;
    }

    public static void throwing(Throwable thrown) {
        explicit = thrown;
    }

    public static void enterPrecondition() {
        inPrecondition = true;
    }

    public static void leavePrecondition() {
        inPrecondition = false;
    }
}
