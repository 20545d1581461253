package dev.mocklesstester.fork.mutant;

import java.util.Collections;
import java.util.Optional;
import java.util.stream.Stream;

/** Gives the value that PIT's empty-returns mutator returns for each type. */
final class EmptyValues {
    private EmptyValues() {}

    static Object of(String type) {
        switch (type) {
            case "java.lang.String":
                return "";
            case "java.lang.Integer":
                return 0;
            case "java.lang.Short":
                return (short) 0;
            case "java.lang.Character":
                return (char) 0;
            case "java.lang.Long":
                return 0L;
            case "java.lang.Float":
                return 0f;
            case "java.lang.Double":
                return 0d;
            case "java.util.Optional":
                return Optional.empty();
            case "java.util.stream.Stream":
                return Stream.empty();
            case "java.lang.Iterable":
            case "java.util.Collection":
            case "java.util.List":
                return Collections.emptyList();
            case "java.util.Set":
                return Collections.emptySet();
            case "java.util.Map":
                return Collections.emptyMap();
            default:
                throw new IllegalArgumentException("No empty value is known for " + type);
        }
    }

    /**
     * Strings and boxes are compared by value. Any other empty collection counts as different: it may be filled later,
     * and asking for its size could run user code.
     */
    static boolean isSame(Object empty, Object value) {
        return empty == value || empty instanceof Comparable && empty.equals(value);
    }
}
