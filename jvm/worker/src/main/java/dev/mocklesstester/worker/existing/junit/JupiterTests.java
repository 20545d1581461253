package dev.mocklesstester.worker.existing.junit;

import dev.mocklesstester.worker.existing.Driver;
import java.util.Map;
import java.util.TreeMap;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestEngine;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Tests for Jupiter, nested, parameterised and dynamic ones included. It uses what JUnit 5.3 to 6 have in common. */
public final class JupiterTests implements Driver {
    private final Launcher launcher;

    public JupiterTests() throws ReflectiveOperationException {
        Object engine = Class.forName("org.junit.jupiter.engine.JupiterTestEngine")
                .getConstructor()
                .newInstance();
        LauncherConfig.Builder config = LauncherConfig.builder().addTestEngines((TestEngine) engine);
        config.enableTestEngineAutoRegistration(false).enableTestExecutionListenerAutoRegistration(false);
        launcher = LauncherFactory.create(config.build());
    }

    @Override
    public Map<String, String> list(Class<?> testClass) {
        Map<String, String> tests = new TreeMap<>();
        TestPlan plan = launcher.discover(request(DiscoverySelectors.selectClass(testClass)));
        for (TestIdentifier root : plan.getRoots()) {
            for (TestIdentifier test : plan.getDescendants(root)) {
                test.getSource()
                        .filter(MethodSource.class::isInstance)
                        .map(MethodSource.class::cast)
                        .ifPresent(it -> tests.put(test.getUniqueId(), it.getClassName() + '#' + it.getMethodName()));
            }
        }
        return tests;
    }

    @Override
    public void run(Class<?> testClass, String id, Listener listener) {
        launcher.execute(request(DiscoverySelectors.selectUniqueId(id)), new TestExecutionListener() {
            @Override
            public void executionStarted(TestIdentifier test) {
                if (test.isTest()) {
                    listener.started();
                }
            }

            @Override
            public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                if (result.getStatus() == TestExecutionResult.Status.FAILED) {
                    listener.failed(result.getThrowable().orElseGet(AssertionError::new));
                }
            }
        });
    }

    /** Steps take the place of time limits, and are counted for one test at a time. */
    private static LauncherDiscoveryRequest request(DiscoverySelector selector) {
        return LauncherDiscoveryRequestBuilder.request()
                .selectors(selector)
                .configurationParameter("junit.jupiter.execution.timeout.mode", "disabled")
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
                .build();
    }
}
