package dev.mocklesstester.gate.junit;

import dev.mocklesstester.gate.bridge.Driver;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.platform.engine.TestEngine;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs tests with Jupiter. It keeps to the part of the launcher's API that is the same from JUnit 5.3 to 6. */
public final class JupiterDriver implements Driver {
    private final Launcher launcher;

    public JupiterDriver() throws ReflectiveOperationException {
        Class<? extends TestEngine> engine =
                Class.forName("org.junit.jupiter.engine.JupiterTestEngine").asSubclass(TestEngine.class);
        launcher = LauncherFactory.create(LauncherConfig.builder()
                .enableTestEngineAutoRegistration(false)
                .enableTestExecutionListenerAutoRegistration(false)
                .addTestEngines(engine.getConstructor().newInstance())
                .build());
    }

    @Override
    public void run(Class<?> testClass, List<String> methods, Listener listener) {
        // An effect can be blamed on a test only if no other thread runs beside it, and the project's global extensions
        // may need what the guard forbids. The build's own run, which comes later, has all of these.
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request()
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
                .configurationParameter("junit.jupiter.execution.timeout.mode", "disabled")
                .configurationParameter("junit.jupiter.extensions.autodetection.enabled", "false");
        Stream.of(testClass.getDeclaredMethods())
                .filter(method -> methods.contains(method.getName()))
                .sorted(Comparator.comparing(method -> methods.indexOf(method.getName())))
                .forEach(method -> request.selectors(DiscoverySelectors.selectMethod(testClass, method)));
        launcher.execute(request.build(), new Relay(listener));
    }

    private static final class Relay implements TestExecutionListener {
        private final Listener listener;

        Relay(Listener listener) {
            this.listener = listener;
        }

        @Override
        public void executionStarted(TestIdentifier test) {
            methodOf(test).ifPresent(listener::started);
        }

        @Override
        public void executionSkipped(TestIdentifier test, String reason) {
            listener.problem(reason);
        }

        @Override
        public void executionFinished(TestIdentifier test, TestExecutionResult result) {
            Throwable failure = result.getThrowable().orElse(null);
            Optional<String> method = methodOf(test);
            if (method.isPresent()) {
                listener.finished(method.get(), failure);
            } else if (failure != null) {
                listener.problem(failure.toString());
            }
        }

        private static Optional<String> methodOf(TestIdentifier test) {
            return test.getSource().filter(MethodSource.class::isInstance).map(source -> ((MethodSource) source)
                    .getMethodName());
        }
    }
}
