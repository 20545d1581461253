package dev.mocklesstester.fork.mutant;

import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Gives the value that PIT's empty-returns mutator returns for each type. */
final class EmptyValues {
    private static final Map<String, Object> BY_TYPE = Map.ofEntries(
            Map.entry("java.lang.String", ""),
            Map.entry("java.lang.Integer", 0),
            Map.entry("java.lang.Short", (short) 0),
            Map.entry("java.lang.Character", (char) 0),
            Map.entry("java.lang.Long", 0L),
            Map.entry("java.lang.Float", 0f),
            Map.entry("java.lang.Double", 0d),
            Map.entry("java.util.Optional", Optional.empty()),
            Map.entry("java.lang.Iterable", Collections.emptyList()),
            Map.entry("java.util.Collection", Collections.emptyList()),
            Map.entry("java.util.List", Collections.emptyList()),
            Map.entry("java.util.Set", Collections.emptySet()),
            Map.entry("java.util.Map", Collections.emptyMap()));

    private EmptyValues() {}

    /** Takes a type's qualified name. A stream can be used only once, so each call makes a new one. */
    static Object of(String type) {
        return type.equals("java.util.stream.Stream")
                ? Stream.empty()
                : Objects.requireNonNull(BY_TYPE.get(type), type);
    }

    /**
     * Whether a value is already the empty one. Strings and boxes are compared by value. Any other empty collection
     * counts as different: it may be filled later, and asking for its size could run user code.
     */
    static boolean isSame(Object empty, Object value) {
        return empty == value || empty instanceof Comparable && empty.equals(value);
    }
}
