package dev.mocklesstester.fork.gate.run;

import dev.mocklesstester.fork.driver.Driver;
import dev.mocklesstester.fork.gate.Reply;
import dev.mocklesstester.fork.load.ClassPath;
import dev.mocklesstester.fork.probe.Actual;
import dev.mocklesstester.fork.probe.FailedAssertions;
import dev.mocklesstester.guard.Guard;
import dev.mocklesstester.guard.StaticState;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.Consumer;

/**
 * Keeps the guard armed through one run of a driver, fixtures included, and turns what each test did into an outcome.
 */
final class GuardedRun implements Driver.Listener {
    private static final int MESSAGE_LENGTH = 240;
    private static final int FULL_MESSAGE_LENGTH = 4000;

    private final Class<?> testClass;
    private final RunnerStreams streams;
    private final Consumer<String> onStart;
    private final Consumer<Reply.Outcome> onOutcome;

    private List<String> methods;

    /** This is the first exception of the test that is running. */
    private Throwable thrown;

    /** Says what went wrong outside any test, or is null. */
    String problem;
    /** This is set if a test failed because a class could not be loaded or initialised. */
    boolean failedToLink;
    /** This is set once the user's classes are no longer as a test expects to find them. */
    boolean loaderSpoiled;
    /**
     * This is set if a thread will not stop or a standard stream is closed. Only a new JVM can judge another test then.
     */
    boolean jvmSpoiled;

    GuardedRun(Class<?> testClass, RunnerStreams streams, Consumer<String> onStart, Consumer<Reply.Outcome> onOutcome) {
        this.testClass = testClass;
        this.streams = streams;
        this.onStart = onStart;
        this.onOutcome = onOutcome;
    }

    void run(Driver driver, List<String> methods) throws ReflectiveOperationException {
        this.methods = new ArrayList<>(methods);
        Thread thread = Thread.currentThread();
        ClassLoader ours = thread.getContextClassLoader();
        thread.setContextClassLoader(testClass.getClassLoader());
        begin();
        try {
            driver.run(testClass, methods, this);
        } finally {
            Reply.Outcome afterLastTest = end();
            if (afterLastTest.blocked != null) {
                problem = "the guard stopped a fixture of the class (" + afterLastTest.blocked + ")";
            }
            thread.setContextClassLoader(ours);
        }
    }

    @Override
    public void started(String method) {
        if (methods.contains(method)) {
            thrown = null;
            Guard.disarm();
            onStart.accept(method);
            Guard.arm();
        }
    }

    @Override
    public void failed(String method, Throwable failure) {
        if (!methods.contains(method)) {
            skipped(String.valueOf(failure));
        } else if (thrown == null) {
            thrown = failure;
        }
    }

    /** A new test whose assumption does not hold checks nothing, so that counts as a failure. */
    @Override
    public void aborted(String method, Throwable failure) {
        failed(method, failure);
    }

    @Override
    public void finished(String method) {
        if (!methods.contains(method)) {
            return;
        }
        // The guard is still armed here, since an exception's message may come from user code.
        List<Reply.Failure> failures = new ArrayList<>();
        FailedAssertions.take().forEach(failure -> failures.add(describe(failure)));
        if (thrown != null) {
            failures.add(describe(thrown));
            loaderSpoiled |= thrown instanceof LinkageError || thrown instanceof VirtualMachineError;
            thrown = null;
        }
        Reply.Outcome outcome = end();
        outcome.method = method;
        outcome.failures.addAll(failures);
        onOutcome.accept(outcome);
        begin();
    }

    @Override
    public void skipped(String reason) {
        problem = problem != null ? problem : shorten(reason);
    }

    private void begin() {
        StaticState.begin();
        Guard.arm();
    }

    private Reply.Outcome end() {
        Guard.disarm();
        Reply.Outcome outcome = new Reply.Outcome();
        String stateChange = StaticState.end();
        String streamUse = streams.takeUse();
        outcome.leftBehind = stateChange != null ? stateChange : streamUse;
        outcome.blocked = Guard.takeTrip();
        jvmSpoiled |= Guard.hasRunawayThreads() || streams.areBroken();
        // A blocked effect may have cut a static initialiser short.
        loaderSpoiled |= outcome.blocked != null || StaticState.isPolluted();
        return outcome;
    }

    private Reply.Failure describe(Throwable thrown) {
        Reply.Failure failure = new Reply.Failure();
        String name = testClass.getName();
        StackTraceElement[] stack = thrown.getStackTrace();
        for (StackTraceElement frame : stack) {
            boolean inTestFile =
                    frame.getClassName().equals(name) || frame.getClassName().startsWith(name + "$");
            if (inTestFile && frame.getLineNumber() > 0) {
                failure.lines.add(frame.getLineNumber());
            }
        }
        if (thrown instanceof Actual.Stop) {
            failure.actual = Base64.getEncoder().encodeToString(((Actual.Stop) thrown).answer);
        }
        failedToLink |= thrown instanceof LinkageError || thrown.getCause() instanceof LinkageError;
        // An `assert` in the code under test throws the same error, but is no assertion of the test's.
        failure.assertion =
                thrown instanceof AssertionError && stack.length > 0 && ClassPath.isFramework(stack[0].getClassName());
        try {
            String message = failure.assertion && thrown.getMessage() != null ? thrown.getMessage() : thrown.toString();
            failure.fullMessage = message.substring(0, Math.min(message.length(), FULL_MESSAGE_LENGTH));
            failure.trace.addAll(Traces.above(name, thrown));
        } catch (RuntimeException | Error e) {
            failure.fullMessage = thrown.getClass().getName();
        }
        failure.message = shorten(failure.fullMessage);
        return failure;
    }

    static String shorten(String message) {
        String line = message.replaceAll("\\p{Cntrl}+", " ");
        return line.length() <= MESSAGE_LENGTH ? line : line.substring(0, MESSAGE_LENGTH) + "...";
    }
}
