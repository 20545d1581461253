import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;

class SortedMapContract {
    /**
     * The entries come in the ascending order of their keys, by the comparator or else by their natural order.
     * @see SortedMap#entrySet
     * @see SortedMap#comparator
     */
    static <K, V> boolean entriesAscend(SortedMap<K, V> map) {
        return keysOf(map).equals(keysOf(sortedCopyOf(map)));
    }

    /**
     * The key set gives the keys in ascending order.
     * @see SortedMap#keySet
     */
    static <K, V> boolean keysAscend(SortedMap<K, V> map) {
        return new ArrayList<>(map.keySet()).equals(keysOf(sortedCopyOf(map)));
    }

    /**
     * The values come in the ascending order of their keys.
     * @see SortedMap#values
     */
    static <K, V> boolean valuesFollowTheKeys(SortedMap<K, V> map) {
        return new ArrayList<>(map.values()).equals(new ArrayList<>(sortedCopyOf(map).values()));
    }

    /**
     * firstKey gives the lowest key, or throws NoSuchElementException if the map is empty.
     * @see SortedMap#firstKey
     */
    static <K, V> boolean firstKeyIsTheLowestOrThrows(SortedMap<K, V> map) {
        SortedMap<K, V> sorted = sortedCopyOf(map);
        return sorted.isEmpty() ? findsNone(map::firstKey) : Objects.equals(sorted.firstKey(), map.firstKey());
    }

    /**
     * lastKey gives the highest key, or throws NoSuchElementException if the map is empty.
     * @see SortedMap#lastKey
     */
    static <K, V> boolean lastKeyIsTheHighestOrThrows(SortedMap<K, V> map) {
        SortedMap<K, V> sorted = sortedCopyOf(map);
        return sorted.isEmpty() ? findsNone(map::lastKey) : Objects.equals(sorted.lastKey(), map.lastKey());
    }

    /**
     * subMap holds the keys from its first argument up to, but without, its second.
     * @see SortedMap#subMap
     */
    static <K, V> boolean subMapHoldsTheRange(SortedMap<K, V> map, K from, K to) {
        return keysOf(sortedCopyOf(map).subMap(from, to)).equals(keysOf(map.subMap(from, to)));
    }

    /**
     * headMap holds the keys below its argument, without that one.
     * @see SortedMap#headMap
     */
    static <K, V> boolean headMapHoldsTheLowerKeys(SortedMap<K, V> map, K to) {
        return keysOf(sortedCopyOf(map).headMap(to)).equals(keysOf(map.headMap(to)));
    }

    /**
     * tailMap holds the keys from its argument on, with that one.
     * @see SortedMap#tailMap
     */
    static <K, V> boolean tailMapHoldsTheHigherKeys(SortedMap<K, V> map, K from) {
        return keysOf(sortedCopyOf(map).tailMap(from)).equals(keysOf(map.tailMap(from)));
    }

    /**
     * subMap throws IllegalArgumentException if its first key is higher than its second.
     * @see SortedMap#subMap
     */
    static <K, V> boolean subMapRejectsAReversedRange(SortedMap<K, V> map, K from, K to) {
        SortedMap<K, V> sorted = sortedCopyOf(map);
        return !isRejected(() -> sorted.subMap(from, to)) || isRejected(() -> map.subMap(from, to));
    }

    /**
     * tailMap is a view: a key that is later put into the map shows in it.
     * @see SortedMap#tailMap
     * @unless copy
     * @unless snapshot
     */
    static <K, V> boolean tailMapShowsLaterChanges(SortedMap<K, V> map, K key, V value) {
        SortedMap<K, V> tail = map.tailMap(key);
        map.put(key, value);
        return tail.containsKey(key) == map.containsKey(key);
    }

    /**
     * headMap refuses a key outside its range, with IllegalArgumentException or as an unsupported operation.
     * @see SortedMap#headMap
     * @unless copy
     * @unless snapshot
     */
    static <K, V> boolean headMapRejectsAKeyOutside(SortedMap<K, V> map, K key, V value) {
        SortedMap<K, V> head = map.headMap(key);
        try {
            return isRejected(() -> head.put(key, value));
        } catch (UnsupportedOperationException allowed) {
            return true;
        }
    }

    private static <K, V> SortedMap<K, V> sortedCopyOf(SortedMap<K, V> map) {
        SortedMap<K, V> sorted = new TreeMap<>(map.comparator());
        for (Map.Entry<K, V> entry : map.entrySet()) {
            sorted.put(entry.getKey(), entry.getValue());
        }
        return sorted;
    }

    private static List<Object> keysOf(Map<?, ?> map) {
        List<Object> keys = new ArrayList<>();
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            keys.add(entry.getKey());
        }
        return keys;
    }

    private static boolean findsNone(Supplier<?> call) {
        try {
            call.get();
            return false;
        } catch (NoSuchElementException expected) {
            return true;
        } catch (IndexOutOfBoundsException | NullPointerException e) {
            return false;
        }
    }

    private static boolean isRejected(Runnable call) {
        try {
            call.run();
            return false;
        } catch (IllegalArgumentException expected) {
            return true;
        }
    }
}
