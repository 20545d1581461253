package dev.mocklesstester.fork.driver.framework;

import dev.mocklesstester.fork.driver.FrameworkDriver;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestEngine;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs tests for Jupiter. It keeps to the part of the launcher's API that is the same from JUnit 5.3 to 6. */
public final class JupiterDriver implements FrameworkDriver {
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
    public Map<String, String> list(Class<?> testClass) {
        Map<String, String> tests = new TreeMap<>();
        TestPlan plan = launcher.discover(
                request().selectors(DiscoverySelectors.selectClass(testClass)).build());
        for (TestIdentifier root : plan.getRoots()) {
            for (TestIdentifier test : plan.getDescendants(root)) {
                sourceOf(test)
                        .ifPresent(it -> tests.put(test.getUniqueId(), it.getClassName() + '#' + it.getMethodName()));
            }
        }
        return tests;
    }

    @Override
    public void runListed(Class<?> testClass, String id, Listener listener) {
        launcher.execute(
                request().selectors(DiscoverySelectors.selectUniqueId(id)).build(), new Relay(listener));
    }

    @Override
    public void run(Class<?> testClass, List<String> methods, Listener listener) {
        // The project's global extensions are off, as they may need what the guard forbids. The build runs them later.
        LauncherDiscoveryRequestBuilder request =
                request().configurationParameter("junit.jupiter.extensions.autodetection.enabled", "false");
        Stream.of(testClass.getDeclaredMethods())
                .filter(method -> methods.contains(method.getName()))
                .sorted(Comparator.comparing(method -> methods.indexOf(method.getName())))
                .forEach(method -> request.selectors(DiscoverySelectors.selectMethod(testClass, method)));
        launcher.execute(request.build(), new Relay(listener));
    }

    @Override
    public void runInOrder(Class<?> testClass, List<String> ids, Listener listener) {
        LauncherDiscoveryRequestBuilder request = request();
        ids.forEach(id -> request.selectors(DiscoverySelectors.selectUniqueId(id)));
        Set<TestDescriptor> sorted = new HashSet<>();
        // A filter is the one place that sees the tests after the class's own orderer has.
        PostDiscoveryFilter sorter = test -> {
            if (ids.contains(test.getUniqueId().toString())) {
                test.getParent().filter(sorted::add).ifPresent(parent -> sort(parent, ids));
            }
            return FilterResult.included("it was asked for");
        };
        launcher.execute(request.filters(sorter).build(), new Relay(listener));
    }

    private static void sort(TestDescriptor parent, List<String> ids) {
        List<TestDescriptor> children = new ArrayList<>(parent.getChildren());
        children.sort(
                Comparator.comparing(test -> ids.indexOf(test.getUniqueId().toString())));
        children.forEach(parent::removeChild);
        children.forEach(parent::addChild);
    }

    /** Turns off parallel runs, so that an effect can be blamed on one test, and time limits, which we set. */
    private static LauncherDiscoveryRequestBuilder request() {
        return LauncherDiscoveryRequestBuilder.request()
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
                .configurationParameter("junit.jupiter.execution.timeout.mode", "disabled");
    }

    private static Optional<MethodSource> sourceOf(TestIdentifier test) {
        return test.getSource().filter(MethodSource.class::isInstance).map(MethodSource.class::cast);
    }

    private static final class Relay implements TestExecutionListener {
        private final Listener listener;

        Relay(Listener listener) {
            this.listener = listener;
        }

        @Override
        public void executionStarted(TestIdentifier test) {
            sourceOf(test).ifPresent(source -> listener.started(source.getMethodName()));
        }

        @Override
        public void executionSkipped(TestIdentifier test, String reason) {
            listener.skipped(reason);
        }

        @Override
        public void executionFinished(TestIdentifier test, TestExecutionResult result) {
            String method = sourceOf(test).map(MethodSource::getMethodName).orElse(null);
            if (result.getStatus() == TestExecutionResult.Status.FAILED) {
                listener.failed(method, result.getThrowable().orElseGet(AssertionError::new));
            } else {
                result.getThrowable().ifPresent(thrown -> listener.aborted(method, thrown));
            }
            if (method != null) {
                listener.finished(method);
            }
        }
    }
}
