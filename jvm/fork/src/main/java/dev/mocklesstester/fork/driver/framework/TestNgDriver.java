package dev.mocklesstester.fork.driver.framework;

import dev.mocklesstester.fork.driver.FrameworkDriver;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.testng.IMethodInstance;
import org.testng.IMethodInterceptor;
import org.testng.ITestContext;
import org.testng.ITestNGListener;
import org.testng.ITestResult;
import org.testng.TestListenerAdapter;
import org.testng.TestNG;
import org.testng.annotations.Test;
import org.testng.xml.XmlClass;
import org.testng.xml.XmlInclude;
import org.testng.xml.XmlSuite;
import org.testng.xml.XmlTest;

/** Runs tests for TestNG, without its reports or the project's listeners. */
public final class TestNgDriver implements FrameworkDriver {
    @Override
    public Map<String, String> list(Class<?> testClass) {
        Map<String, String> tests = new TreeMap<>();
        for (Class<?> owner = testClass; owner != null; owner = owner.getSuperclass()) {
            for (Method method : owner.getDeclaredMethods()) {
                if (method.isAnnotationPresent(Test.class) || isTestByItsClass(method)) {
                    String name = testClass.getName() + '#' + method.getName();
                    tests.put(name, name);
                }
            }
        }
        return tests;
    }

    @Override
    public void runListed(Class<?> testClass, String id, Listener listener) {
        run(testClass, List.of(id.substring(id.indexOf('#') + 1)), listener);
    }

    @Override
    public void runInOrder(Class<?> testClass, List<String> ids, Listener listener) {
        List<String> methods = new ArrayList<>();
        ids.forEach(id -> methods.add(id.substring(id.indexOf('#') + 1)));
        IMethodInterceptor sorter = (tests, context) -> {
            List<IMethodInstance> sorted = new ArrayList<>(tests);
            sorted.sort(Comparator.comparing(
                    test -> methods.indexOf(test.getMethod().getMethodName())));
            return sorted;
        };
        TestNG testNg = prepare(testClass, methods, listener);
        addListener(testNg, sorter);
        testNg.run();
    }

    @Override
    public void run(Class<?> testClass, List<String> methods, Listener listener) {
        prepare(testClass, methods, listener).run();
    }

    private static TestNG prepare(Class<?> testClass, List<String> methods, Listener listener) {
        XmlClass selected = new XmlClass(testClass);
        methods.forEach(method -> selected.getIncludedMethods().add(new XmlInclude(method)));
        XmlSuite suite = new XmlSuite();
        new XmlTest(suite).getXmlClasses().add(selected);
        TestNG testNg = new TestNG(false);
        testNg.setVerbose(0);
        testNg.setServiceLoaderClassLoader(new URLClassLoader(new URL[0], null));
        testNg.setXmlSuites(List.of(suite));
        addListener(testNg, new Relay(listener));
        return testNg;
    }

    /** Up to 6.9.10 at least, TestNG has only the {@code addListener(Object)} that was later deprecated. */
    @SuppressWarnings("deprecation")
    private static void addListener(TestNG testNg, ITestNGListener listener) {
        try {
            testNg.addListener(listener);
        } catch (NoSuchMethodError e) {
            testNg.addListener((Object) listener);
        }
    }

    /** {@code @Test} on a class makes a test of each public method that is no fixture or data provider. */
    private static boolean isTestByItsClass(Method method) {
        for (Annotation annotation : method.getAnnotations()) {
            if (annotation.annotationType().getPackageName().equals(Test.class.getPackageName())) {
                return false;
            }
        }
        return method.getDeclaringClass().isAnnotationPresent(Test.class)
                && Modifier.isPublic(method.getModifiers())
                && method.getReturnType() == void.class;
    }

    private static final class Relay extends TestListenerAdapter {
        private final Listener listener;

        /** TestNG reports a result before the test's tear-down has run, so the test is finished only after that. */
        private String inTearDown;

        Relay(Listener listener) {
            this.listener = listener;
        }

        @Override
        public void onTestStart(ITestResult test) {
            finish();
            listener.started(test.getMethod().getMethodName());
        }

        @Override
        public void onTestSuccess(ITestResult test) {
            inTearDown = test.getMethod().getMethodName();
        }

        @Override
        public void beforeConfiguration(ITestResult fixture) {
            if (!fixture.getMethod().isAfterMethodConfiguration()) {
                finish();
            }
        }

        @Override
        public void onFinish(ITestContext context) {
            finish();
        }

        private void finish() {
            String method = inTearDown;
            inTearDown = null;
            if (method != null) {
                listener.finished(method);
            }
        }

        @Override
        public void onTestFailure(ITestResult test) {
            listener.failed(test.getMethod().getMethodName(), test.getThrowable());
            inTearDown = test.getMethod().getMethodName();
        }

        @Override
        public void onConfigurationFailure(ITestResult fixture) {
            listener.failed(null, fixture.getThrowable());
        }

        @Override
        public void onTestSkipped(ITestResult test) {
            listener.skipped(test.getName() + " is skipped: " + test.getThrowable());
        }
    }
}
