package dev.mocklesstester.fork.gate.run;

import dev.mocklesstester.fork.driver.Driver;
import dev.mocklesstester.fork.gate.Reply;
import dev.mocklesstester.fork.load.ClassPath;
import dev.mocklesstester.fork.probe.Actual;
import dev.mocklesstester.fork.probe.FailedAssertions;
import dev.mocklesstester.guard.Guard;
import dev.mocklesstester.guard.StaticState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.function.Consumer;

/** Keeps the guard armed while a driver runs, fixtures included, and turns what each test did into an outcome. */
final class GuardedRun implements Driver.Listener {
    private static final int MESSAGE_LENGTH = 240;
    private static final int FULL_MESSAGE_LENGTH = 4000;
    private static final int MOST_FRAMES = 4;
    private static final int MOST_CAUSES = 10;

    private final Class<?> testClass;
    private final RunnerStreams streams;
    private final Consumer<String> onStart;
    private final Consumer<Reply.Outcome> onOutcome;

    private List<String> methods;

    private Throwable thrown;

    /** Merges the outcomes of a single test's runs. It is null before the first, and in a run of a whole class. */
    Reply.Outcome merged;
    /** Says what went wrong outside any test, or is null. */
    String problem;
    /** This is set if a test failed because a class could not be loaded or initialised. */
    boolean failedToLink;
    /** This is set if the user's classes may be broken or have changed state, so the next test needs a new loader. */
    boolean loaderSpoiled;
    /** This is set if a thread will not stop or a standard stream is closed, so the next test needs a new JVM. */
    boolean jvmSpoiled;

    /** Prepares repeated runs of a single test, whose outcomes are collected in {@link #merged}. */
    GuardedRun(Class<?> testClass, RunnerStreams streams) {
        this.testClass = testClass;
        this.streams = streams;
        this.onStart = method -> {};
        this.onOutcome = this::merge;
    }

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

    /** Returns false if the test did not run, or will be dropped whatever another run may show. */
    boolean isWorthRepeating() {
        return merged != null
                && !loaderSpoiled
                && merged.leftBehind == null
                && merged.failures.stream().allMatch(failure -> failure.assertion);
    }

    private void merge(Reply.Outcome outcome) {
        if (merged == null) {
            merged = outcome;
            return;
        }
        merged.blocked = outcome.blocked;
        merged.leftBehind = outcome.leftBehind;
        for (Reply.Failure failure : outcome.failures) {
            if (merged.failures.stream().noneMatch(known -> known.lines.equals(failure.lines))) {
                merged.failures.add(failure);
            }
        }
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
            addTrace(thrown, failure.trace);
        } catch (RuntimeException | Error e) {
            failure.fullMessage = thrown.getClass().getName();
        }
        failure.message = shorten(failure.fullMessage);
        return failure;
    }

    /** Adds the root cause, and the frames of user code between the test and the place where that was thrown. */
    private void addTrace(Throwable thrown, List<String> trace) {
        Throwable root = thrown;
        for (int depth = 0; depth < MOST_CAUSES && root.getCause() != null; depth++) {
            root = root.getCause();
        }
        if (root != thrown) {
            trace.add("caused by " + shorten(root.toString()));
        }
        Arrays.stream(root.getStackTrace())
                .takeWhile(frame -> !frame.getClassName().startsWith(testClass.getName()))
                .filter(frame -> frame.getModuleName() == null && !ClassPath.isInfrastructure(frame.getClassName()))
                .limit(MOST_FRAMES)
                .forEach(frame -> trace.add(
                        "at " + frame.getMethodName() + "(" + frame.getFileName() + ":" + frame.getLineNumber() + ")"));
    }

    private static String shorten(String message) {
        String line = message.replaceAll("\\p{Cntrl}+", " ");
        return line.length() <= MESSAGE_LENGTH ? line : line.substring(0, MESSAGE_LENGTH) + "...";
    }
}
