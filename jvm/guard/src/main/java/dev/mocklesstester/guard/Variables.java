package dev.mocklesstester.guard;

import java.util.AbstractMap;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Notes each read of an environment variable whose value the build file does not state, and varies it. */
public final class Variables {
    private static Set<String> stated = Set.of();

    private Variables() {}

    static void configure(Set<String> statedNames) {
        stated = statedNames;
    }

    /** This is called at the end of {@code System.getenv(name)}, and returns the value to give. */
    public static String one(String value, String name) {
        boolean isUsers = !stated.contains(name) && ThreadRole.isGuarded() && !Callers.isJdk();
        return isUsers ? read(value, "the variable " + name) : value;
    }

    /** Wraps the result of {@code System.getenv()}, since much code takes the whole map to look up one name. */
    public static Map<String, String> all(Map<String, String> variables) {
        return ThreadRole.isGuarded() && !Callers.isJdk() ? new Watched(variables) : variables;
    }

    /** Notes a read of a variable, or of a property from outside the build file, and returns the value to give. */
    static String read(String value, String what) {
        Reads.note(Source.ENVIRONMENT, what);
        Scenario scenario = Scenario.current;
        return scenario != null && scenario.source == Source.ENVIRONMENT ? scenario.variable : value;
    }

    private static final class Watched extends AbstractMap<String, String> {
        /** Copying the whole map hides which names are looked up later, so a scenario sets the likeliest too. */
        private static final Set<String> ADDED = Set.of("CI", "HOME", "PATH", "USER", "SOME_OTHER_VARIABLE");

        private final Map<String, String> variables;

        Watched(Map<String, String> variables) {
            this.variables = variables;
        }

        @Override
        public String get(Object name) {
            String value = variables.get(name);
            return stated.contains(name) ? value : read(value, "the variable " + name);
        }

        @Override
        public boolean containsKey(Object name) {
            return get(name) != null;
        }

        @Override
        public String getOrDefault(Object name, String fallback) {
            String value = get(name);
            return value == null ? fallback : value;
        }

        @Override
        public Set<Entry<String, String>> entrySet() {
            Reads.note(Source.ENVIRONMENT, "all variables");
            Map<String, String> seen = new HashMap<>();
            for (Set<String> names : List.of(variables.keySet(), ADDED)) {
                for (String name : names) {
                    String value = get(name);
                    if (value != null) {
                        seen.put(name, value);
                    }
                }
            }
            return Collections.unmodifiableMap(seen).entrySet();
        }
    }
}
