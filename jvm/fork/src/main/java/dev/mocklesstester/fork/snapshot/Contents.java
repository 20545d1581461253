package dev.mocklesstester.fork.snapshot;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;

/**
 * Describes one container, or one of the JDK's values, as a tree. A node is its kind, a count, and then that many
 * literals or nodes. Rust's {@code Value::read} reads it.
 */
final class Contents {
    private static final int DEEPEST = 2;
    private static final List<Object> OPAQUE = List.of("opaque", 0);

    private final Snapshots snapshots;
    private final Object[] results;
    private final int statement;

    /** The earlier results that are elements of the container. */
    final List<Integer> variables = new ArrayList<>();

    /** Whether some element is an object that no expression stands for. */
    boolean hasOpaque;

    Contents(Snapshots snapshots, Object[] results, int statement) {
        this.snapshots = snapshots;
        this.results = results;
        this.statement = statement;
    }

    /** Returns the tree of the statement's result, or null if that is no such container or value. */
    List<Object> describe() {
        Object value = results[statement];
        if (value instanceof Object[]) {
            return ofItems("array", Arrays.asList((Object[]) value), 0);
        }
        List<Object> tree = ofComposite(value, 0);
        // The elements of a set that has an order can be read one by one, from a copy.
        return hasOpaque && (value instanceof LinkedHashSet || value instanceof SortedSet) ? null : tree;
    }

    private List<Object> ofComposite(Object value, int depth) {
        List<Object> recipe = JdkValues.recipeOf(value);
        if (recipe != null) {
            List<Object> node = new ArrayList<>(List.of("made", recipe.size()));
            node.addAll(recipe);
            return node;
        }
        if (depth > DEEPEST || !snapshots.mayRead(value)) {
            return null;
        }
        if (value instanceof Optional) {
            Optional<?> optional = (Optional<?>) value;
            return ofItems("optional", optional.isPresent() ? List.of(optional.get()) : List.of(), depth);
        }
        if (value instanceof List || value instanceof Set) {
            return ofItems(value instanceof List ? "list" : "set", (Collection<?>) value, depth);
        }
        if (value instanceof Map && !(value instanceof IdentityHashMap)) {
            return ofMap((Map<?, ?>) value, depth);
        }
        return null;
    }

    private List<Object> ofItems(String kind, Collection<?> items, int depth) {
        if (items.size() > mostElements(depth)) {
            return null;
        }
        boolean isSet = kind.equals("set");
        List<List<Object>> nodes = new ArrayList<>();
        for (Object item : items) {
            nodes.add(ofElement(item, !isSet, depth));
        }
        return joined(kind, items.size(), nodes, isSet);
    }

    private List<Object> ofMap(Map<?, ?> map, int depth) {
        // Java 8 has no expression for a map of several entries, so one cannot stand inside another value.
        if (map.size() > (depth == 0 ? mostElements(depth) : 1)) {
            return null;
        }
        List<List<Object>> entries = new ArrayList<>();
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            List<Object> both = new ArrayList<>(ofElement(entry.getKey(), false, depth));
            both.addAll(ofElement(entry.getValue(), false, depth));
            entries.add(both);
        }
        return joined("map", 2 * map.size(), entries, true);
    }

    private int mostElements(int depth) {
        return snapshots.mostElements / (depth + 1);
    }

    /** {@code Set.of} and {@code Map.of} take no null, so there it counts as an object that cannot be written. */
    private List<Object> ofElement(Object value, boolean mayBeNull, int depth) {
        if (value == null ? mayBeNull : snapshots.isLiteral(value)) {
            return Arrays.asList("literal", 1, value);
        }
        if (value instanceof Enum && snapshots.isAccessible(((Enum<?>) value).getDeclaringClass())) {
            Enum<?> constant = (Enum<?>) value;
            return List.of("enum", 2, constant.getDeclaringClass().getName(), constant.name());
        }
        // An array is left out, since `List.of` would take it for its elements.
        if (value != null && !value.getClass().isArray()) {
            List<Object> composite = ofComposite(value, depth + 1);
            if (composite != null) {
                return composite;
            }
            for (int earlier = 0; earlier < statement; earlier++) {
                if (results[earlier] == value) {
                    variables.add(earlier);
                    return List.of("variable", 1, earlier);
                }
            }
        }
        hasOpaque = true;
        return OPAQUE;
    }

    /** Equal values must give equal trees, so the nodes of a container without an order are sorted. */
    private static List<Object> joined(String kind, int count, List<List<Object>> nodes, boolean sorts) {
        if (sorts) {
            nodes.sort(Comparator.comparing(Object::toString));
        }
        List<Object> tree = new ArrayList<>(List.of(kind, count));
        nodes.forEach(tree::addAll);
        return tree;
    }
}
