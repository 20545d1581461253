package dev.mocklesstester.gate.run;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The part of a stack trace that helps to repair a test. */
final class Traces {
    private static final int MOST_FRAMES = 4;
    private static final int MOST_CAUSES = 10;

    private Traces() {}

    /** The root cause, and where it was thrown on the way from the test. */
    static List<String> above(String testClass, Throwable thrown) {
        Throwable root = thrown;
        for (int depth = 0; depth < MOST_CAUSES && root.getCause() != null; depth++) {
            root = root.getCause();
        }
        List<String> trace = new ArrayList<>();
        if (root != thrown) {
            trace.add("caused by " + Watch.shorten(root.toString()));
        }
        Arrays.stream(root.getStackTrace())
                .takeWhile(frame -> !frame.getClassName().startsWith(testClass))
                .filter(frame -> frame.getModuleName() == null && !JunitLoader.provides(frame.getClassName()))
                .limit(MOST_FRAMES)
                .forEach(frame -> trace.add(
                        "at " + frame.getMethodName() + "(" + frame.getFileName() + ":" + frame.getLineNumber() + ")"));
        return trace;
    }
}
