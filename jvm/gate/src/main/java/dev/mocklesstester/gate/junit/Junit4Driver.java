package dev.mocklesstester.gate.junit;

import dev.mocklesstester.gate.bridge.Driver;
import java.util.List;
import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;

/** Runs tests with JUnit 4. */
public final class Junit4Driver implements Driver {
    @Override
    public void run(Class<?> testClass, List<String> methods, Listener listener) {
        RunNotifier notifier = new RunNotifier();
        notifier.addListener(new Relay(methods, listener));
        Request.aClass(testClass).filterWith(new Only(methods)).getRunner().run(notifier);
    }

    private static final class Only extends Filter {
        private final List<String> methods;

        Only(List<String> methods) {
            this.methods = methods;
        }

        @Override
        public boolean shouldRun(Description description) {
            return methods.contains(description.getMethodName())
                    || description.getChildren().stream().anyMatch(this::shouldRun);
        }

        @Override
        public String describe() {
            return "the new tests";
        }
    }

    private static final class Relay extends RunListener {
        private final List<String> methods;
        private final Listener listener;
        private Throwable thrown;

        Relay(List<String> methods, Listener listener) {
            this.methods = methods;
            this.listener = listener;
        }

        @Override
        public void testStarted(Description description) {
            thrown = null;
            if (isOurs(description)) {
                listener.started(description.getMethodName());
            }
        }

        @Override
        public void testFailure(Failure failure) {
            if (!isOurs(failure.getDescription())) {
                listener.problem(String.valueOf(failure.getException()));
            } else if (thrown == null) {
                thrown = failure.getException();
            }
        }

        @Override
        public void testAssumptionFailure(Failure failure) {
            testFailure(failure);
        }

        @Override
        public void testIgnored(Description description) {
            listener.problem(description.getDisplayName() + " is ignored");
        }

        @Override
        public void testFinished(Description description) {
            if (isOurs(description)) {
                listener.finished(description.getMethodName(), thrown);
            }
        }

        private boolean isOurs(Description description) {
            return methods.contains(description.getMethodName());
        }
    }
}
