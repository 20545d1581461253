package dev.mocklesstester.worker.existing.junit;

import dev.mocklesstester.worker.existing.Driver;
import java.util.Map;
import java.util.TreeMap;
import org.junit.internal.runners.ErrorReportingRunner;
import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;

/** Tests for JUnit 4, under whichever runner they name, and for JUnit 3. */
public final class VintageTests implements Driver {
    @Override
    public Map<String, String> list(Class<?> testClass) {
        Map<String, String> tests = new TreeMap<>();
        Runner runner = Request.aClass(testClass).getRunner();
        if (runner != null && !(runner instanceof ErrorReportingRunner)) {
            collect(runner.getDescription(), tests);
        }
        return tests;
    }

    @Override
    public void run(Class<?> testClass, String id, Listener listener) {
        RunNotifier notifier = new RunNotifier();
        notifier.addListener(new RunListener() {
            @Override
            public void testStarted(Description test) {
                listener.started();
            }

            @Override
            public void testFailure(Failure failure) {
                listener.failed(failure.getException());
            }
        });
        Filter only = new Filter() {
            @Override
            public boolean shouldRun(Description test) {
                return test.isTest()
                        ? nameOf(test).equals(id)
                        : test.getChildren().stream().anyMatch(this::shouldRun);
            }

            @Override
            public String describe() {
                return id;
            }
        };
        Request.aClass(testClass).filterWith(only).getRunner().run(notifier);
    }

    private static void collect(Description test, Map<String, String> tests) {
        if (test.isTest()) {
            tests.put(nameOf(test), nameOf(test));
        }
        test.getChildren().forEach(child -> collect(child, tests));
    }

    /** An ignored class has no method. */
    private static String nameOf(Description test) {
        String method = test.getMethodName() == null ? "" : test.getMethodName();
        int end = 0;
        while (end < method.length() && (end == 0 || "[(".indexOf(method.charAt(end)) < 0)) {
            end++;
        }
        return test.getClassName() + '#' + method.substring(0, end);
    }
}
