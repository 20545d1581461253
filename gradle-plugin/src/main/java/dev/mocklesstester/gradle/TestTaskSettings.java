package dev.mocklesstester.gradle;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.testing.Test;
import org.gradle.process.CommandLineArgumentProvider;

/** The settings of a {@code Test} task that it has no plain getter for. */
final class TestTaskSettings {
    private TestTaskSettings() {}

    /**
     * All of its system properties. Gradle keeps the locale, the encoding, the temporary folder and the key and trust
     * stores apart from the others, and shows them only among all arguments.
     */
    static Map<String, Object> systemProperties(Test test) {
        Map<String, Object> properties = new TreeMap<>();
        // Leave out the argument providers meanwhile, since one may need the output of a task that has not run yet.
        List<CommandLineArgumentProvider> providers = new ArrayList<>(test.getJvmArgumentProviders());
        test.getJvmArgumentProviders().clear();
        try {
            for (String argument : test.getAllJvmArgs()) {
                if (argument.startsWith("-D")) {
                    String[] parts = argument.substring("-D".length()).split("=", 2);
                    properties.put(parts[0], parts.length == 2 ? parts[1] : "");
                }
            }
        } finally {
            test.getJvmArgumentProviders().addAll(providers);
        }
        // Keep the values as objects, since a build may pass one whose text is only computed later.
        properties.putAll(test.getSystemProperties());
        return properties;
    }

    /** Returns the names of the build's environment variables that the task hides from its tests. */
    static Set<String> removedVariables(Test test) {
        // Read the variables through ProcessBuilder, as System.getenv() makes each an input of the configuration cache.
        Set<String> removed = new TreeSet<>(new ProcessBuilder().environment().keySet());
        removed.removeAll(test.getEnvironment().keySet());
        return removed;
    }

    /** Returns whether the task is left out of the build, or has an {@code onlyIf} condition that does not hold. */
    static Provider<Boolean> switchedOff(Test test) {
        // Work this out now, since the provider may be read during execution, when the project is out of reach.
        boolean isLeftOut = isLeftOut(test);
        return test.getProject().provider(() -> isLeftOut || !test.getOnlyIf().isSatisfiedBy(test));
    }

    /** Returns whether the task is disabled, or excluded with {@code -x}. */
    static boolean isLeftOut(Test test) {
        Set<String> excluded = test.getProject().getGradle().getStartParameter().getExcludedTaskNames();
        return !test.getEnabled() || excluded.contains(test.getName()) || excluded.contains(test.getPath());
    }
}
