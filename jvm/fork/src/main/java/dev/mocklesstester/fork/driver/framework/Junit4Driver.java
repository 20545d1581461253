package dev.mocklesstester.fork.driver.framework;

import dev.mocklesstester.fork.driver.FrameworkDriver;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.junit.internal.runners.ErrorReportingRunner;
import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;

/** Runs tests for JUnit 4, under whichever runner they name, and for JUnit 3. */
public final class Junit4Driver implements FrameworkDriver {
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
    public void runListed(Class<?> testClass, String id, Listener listener) {
        runMatching(testClass, test -> nameOf(test).equals(id), listener);
    }

    @Override
    public void run(Class<?> testClass, List<String> methods, Listener listener) {
        runMatching(testClass, test -> methods.contains(test.getMethodName()), listener);
    }

    @Override
    public void runInOrder(Class<?> testClass, List<String> ids, Listener listener) {
        Comparator<Description> byPosition =
                Comparator.comparing(test -> test.isTest() ? ids.indexOf(nameOf(test)) : 0);
        Runner runner = matching(testClass, test -> ids.contains(nameOf(test)))
                .sortWith(byPosition)
                .getRunner();
        Map<String, String> planned = new LinkedHashMap<>();
        collect(runner.getDescription(), planned);
        if (ids.size() == 1 || List.copyOf(planned.keySet()).equals(ids)) {
            run(runner, listener);
        } else {
            // JUnit 3 and @FixMethodOrder ignore a sorter, so only separate runs can have another order.
            ids.forEach(id -> runListed(testClass, id, listener));
        }
    }

    private static void runMatching(Class<?> testClass, Predicate<Description> isSelected, Listener listener) {
        run(matching(testClass, isSelected).getRunner(), listener);
    }

    private static void run(Runner runner, Listener listener) {
        RunNotifier notifier = new RunNotifier();
        notifier.addListener(new Relay(listener));
        runner.run(notifier);
    }

    private static Request matching(Class<?> testClass, Predicate<Description> isSelected) {
        Filter selected = new Filter() {
            @Override
            public boolean shouldRun(Description test) {
                return test.isTest()
                        ? isSelected.test(test)
                        : test.getChildren().stream().anyMatch(this::shouldRun);
            }

            @Override
            public String describe() {
                return "the selected tests";
            }
        };
        return Request.aClass(testClass).filterWith(selected);
    }

    private static void collect(Description test, Map<String, String> tests) {
        if (test.isTest()) {
            tests.put(nameOf(test), nameOf(test));
        }
        test.getChildren().forEach(child -> collect(child, tests));
    }

    /** Returns {@code Class#method}, without a row's suffix such as {@code [2]}. An ignored class has no method. */
    private static String nameOf(Description test) {
        String method = test.getMethodName() == null ? "" : test.getMethodName();
        int end = 0;
        while (end < method.length() && (end == 0 || "[(".indexOf(method.charAt(end)) < 0)) {
            end++;
        }
        return test.getClassName() + '#' + method.substring(0, end);
    }

    private static final class Relay extends RunListener {
        private final Listener listener;

        Relay(Listener listener) {
            this.listener = listener;
        }

        @Override
        public void testStarted(Description test) {
            listener.started(test.getMethodName());
        }

        @Override
        public void testFailure(Failure failure) {
            listener.failed(failure.getDescription().getMethodName(), failure.getException());
        }

        @Override
        public void testAssumptionFailure(Failure failure) {
            listener.aborted(failure.getDescription().getMethodName(), failure.getException());
        }

        @Override
        public void testIgnored(Description test) {
            listener.skipped(test.getDisplayName() + " is ignored");
        }

        @Override
        public void testFinished(Description test) {
            listener.finished(test.getMethodName());
        }
    }
}
