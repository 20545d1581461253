package dev.mocklesstester.fork.gate.run;

import dev.mocklesstester.fork.load.ClassPath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Picks the part of a stack trace that helps to repair a test. */
final class Traces {
    private static final int MOST_FRAMES = 4;
    private static final int MOST_CAUSES = 10;

    private Traces() {}

    /** Returns the root cause, and the frames of user code between the test and the place where that was thrown. */
    static List<String> above(String testClass, Throwable thrown) {
        Throwable root = thrown;
        for (int depth = 0; depth < MOST_CAUSES && root.getCause() != null; depth++) {
            root = root.getCause();
        }
        List<String> trace = new ArrayList<>();
        if (root != thrown) {
            trace.add("caused by " + GuardedRun.shorten(root.toString()));
        }
        Arrays.stream(root.getStackTrace())
                .takeWhile(frame -> !frame.getClassName().startsWith(testClass))
                .filter(frame -> frame.getModuleName() == null && !ClassPath.isInfrastructure(frame.getClassName()))
                .limit(MOST_FRAMES)
                .forEach(frame -> trace.add(
                        "at " + frame.getMethodName() + "(" + frame.getFileName() + ":" + frame.getLineNumber() + ")"));
        return trace;
    }
}
