package dev.mocklesstester.worker.probe;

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
        return (thrown == explicit || inPrecondition) && thrown instanceof Exception && !wrapsAnAccident(thrown);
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
