package dev.mocklesstester.fork.check;

import dev.mocklesstester.fork.driver.Driver;
import dev.mocklesstester.fork.probe.Steps;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Follows one run of some tests of a class, and says how each ended. A test fails if any of its rows does. */
final class Outcomes implements Driver.Listener {
    private static final int MOST_FRAMES = 40;
    private static final int MOST_CAUSES = 10;

    private final Map<String, Reply.Outcome> byMethod = new LinkedHashMap<>();
    private final boolean stopsAtFailure;
    private boolean hasFailed;
    private boolean isRowAborted;

    /** @param stopsAtFailure whether the rows after a failure are cut short, and nothing but the failure is noted */
    Outcomes(List<Command.Test> tests, boolean stopsAtFailure) {
        this.stopsAtFailure = stopsAtFailure;
        tests.forEach(test -> byMethod.put(test.method, new Reply.Outcome()));
    }

    synchronized List<Reply.Outcome> list() {
        return new ArrayList<>(byMethod.values());
    }

    @Override
    public synchronized void started(String method) {
        isRowAborted = false;
        if (stopsAtFailure && hasFailed) {
            Steps.revoke();
        }
    }

    @Override
    public synchronized void failed(String method, Throwable thrown) {
        hasFailed = true;
        for (Reply.Outcome outcome : concerned(method)) {
            if (outcome.ending != Reply.Ending.failed) {
                outcome.ending = Reply.Ending.failed;
                describe(thrown, outcome);
            }
        }
    }

    @Override
    public synchronized void aborted(String method, Throwable thrown) {
        isRowAborted = true;
        concerned(method).forEach(outcome -> raise(outcome, Reply.Ending.aborted));
    }

    @Override
    public synchronized void finished(String method) {
        if (method != null && !isRowAborted) {
            concerned(method).forEach(outcome -> raise(outcome, Reply.Ending.passed));
        }
    }

    private static void raise(Reply.Outcome outcome, Reply.Ending ending) {
        if (ending.compareTo(outcome.ending) > 0) {
            outcome.ending = ending;
        }
    }

    /** What happens in a fixture of the class concerns all of its tests. JUnit 4 adds the row to a method's name. */
    private List<Reply.Outcome> concerned(String method) {
        if (method == null || byMethod.size() == 1) {
            return list();
        }
        Reply.Outcome outcome = byMethod.get(method.split("(?<=.)[\\[(]", 2)[0]);
        return outcome == null ? List.of() : List.of(outcome);
    }

    /** The message is left out, since it may hold a value from the machine. */
    private void describe(Throwable thrown, Reply.Outcome outcome) {
        outcome.thrown = thrown.getClass().getName();
        outcome.assertion = thrown instanceof AssertionError;
        if (stopsAtFailure) {
            return;
        }
        Throwable cause = thrown;
        for (int depth = 0; cause != null && depth < MOST_CAUSES; depth++, cause = cause.getCause()) {
            boolean isOfInitialiser = cause instanceof ExceptionInInitializerError;
            outcome.unlinked |= cause instanceof LinkageError && !isOfInitialiser || cause instanceof OutOfMemoryError;
        }
        for (StackTraceElement element : thrown.getStackTrace()) {
            if (element.getModuleName() == null && element.getLineNumber() > 0 && outcome.frames.size() < MOST_FRAMES) {
                Reply.Frame frame = new Reply.Frame();
                frame.className = element.getClassName();
                frame.line = element.getLineNumber();
                outcome.frames.add(frame);
            }
        }
    }
}
