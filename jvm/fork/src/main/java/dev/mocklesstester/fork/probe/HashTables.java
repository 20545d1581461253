package dev.mocklesstester.fork.probe;

import java.util.AbstractCollection;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collector;
import java.util.stream.Collectors;

/** Changes the order of hash tables that are copied, collected or read, while {@link Checked#hashCapacity} is unusual. */
public final class HashTables {
    private HashTables() {}

    /** A copy takes its capacity from the size of the original, so this view overstates that. */
    public static <T> Collection<T> toCopy(Collection<T> original) {
        if (Checked.hashCapacity == Checked.USUAL_CAPACITY) {
            return original;
        }
        return new AbstractCollection<T>() {
            @Override
            public Iterator<T> iterator() {
                return original.iterator();
            }

            @Override
            public int size() {
                return Math.max(original.size(), Checked.hashCapacity / 2);
            }
        };
    }

    public static <K, V> Map<K, V> toCopy(Map<K, V> original) {
        if (Checked.hashCapacity == Checked.USUAL_CAPACITY) {
            return original;
        }
        return new AbstractMap<K, V>() {
            @Override
            public Set<Entry<K, V>> entrySet() {
                return original.entrySet();
            }

            @Override
            public int size() {
                return Math.max(original.size(), Checked.hashCapacity / 2);
            }
        };
    }

    public static <T, A> Collector<T, A, Object> reversing(Collector<T, A, Object> collector) {
        return Checked.hashCapacity == Checked.USUAL_CAPACITY
                ? collector
                : Collectors.collectingAndThen(collector, HashTables::reversed);
    }

    /** Returns what a test is to read in place of a collection, which may be a hash table or a view of one. */
    public static Object toRead(Object collection) {
        if (Checked.hashCapacity == Checked.USUAL_CAPACITY || collection == null) {
            return collection;
        }
        if (collection.getClass() != HashSet.class && collection.getClass().getEnclosingClass() != HashMap.class) {
            return collection;
        }
        List<?> elements = backwards((Collection<?>) collection);
        return collection instanceof Set ? new LinkedHashSet<>(elements) : elements;
    }

    private static Object reversed(Object table) {
        if (table.getClass() == HashSet.class) {
            return new LinkedHashSet<>(backwards((Set<?>) table));
        }
        if (table.getClass() == HashMap.class) {
            Map<Object, Object> map = new LinkedHashMap<>();
            backwards(((Map<?, ?>) table).entrySet()).forEach(entry -> map.put(entry.getKey(), entry.getValue()));
            return map;
        }
        return table;
    }

    private static <T> List<T> backwards(Collection<T> elements) {
        List<T> list = new ArrayList<>(elements);
        Collections.reverse(list);
        return list;
    }
}
