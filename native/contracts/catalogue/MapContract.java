import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

class MapContract {
    /**
     * size is the number of mappings, and each view has as many elements.
     * @see Map#size
     */
    static boolean sizeCountsTheMappings(Map<?, ?> map) {
        int size = map.size();
        return size == mappingsOf(map).size() && size == map.keySet().size() && size == map.values().size();
    }

    /**
     * isEmpty is true exactly when there is no mapping.
     * @see Map#isEmpty
     */
    static boolean isEmptyAgreesWithTheMappings(Map<?, ?> map) {
        return map.isEmpty() == mappingsOf(map).isEmpty();
    }

    /**
     * get gives the value of each mapping.
     * @see Map#get
     */
    static boolean getFindsEachMapping(Map<?, ?> map) {
        return mappingsOf(map).entrySet().stream().allMatch(it -> Objects.equals(it.getValue(), map.get(it.getKey())));
    }

    /**
     * containsKey is true exactly for the keys of the mappings.
     * @see Map#containsKey
     */
    static <K, V> boolean containsKeyAgreesWithTheMappings(Map<K, V> map, K key) {
        return map.containsKey(key) == mappingsOf(map).containsKey(key);
    }

    /**
     * containsValue is true exactly for the values of the mappings.
     * @see Map#containsValue
     */
    static <K, V> boolean containsValueAgreesWithTheMappings(Map<K, V> map, V value) {
        return map.containsValue(value) == mappingsOf(map).containsValue(value);
    }

    /**
     * Either put refuses the mapping and adds nothing, or get then gives the value for the key.
     * @see Map#put
     */
    static <K, V> boolean putMapsTheKey(Map<K, V> map, K key, V value) {
        int size = map.size();
        try {
            map.put(key, value);
        } catch (UnsupportedOperationException | IllegalArgumentException refused) {
            return map.size() == size;
        }
        return value.equals(map.get(key));
    }

    /**
     * put returns the value that the key had before, or null.
     * @see Map#put
     */
    static <K, V> boolean putReturnsThePreviousValue(Map<K, V> map, K key, V value) {
        return Objects.equals(mappingsOf(map).get(key), map.put(key, value));
    }

    /**
     * remove either takes out just the key's mapping and returns its value or null, or is unsupported.
     * @see Map#remove(Object)
     */
    static <K, V> boolean removeTakesOutOneMapping(Map<K, V> map, K key) {
        Map<K, V> expected = mappingsOf(map);
        V removed;
        try {
            removed = map.remove(key);
        } catch (UnsupportedOperationException refused) {
            return map.size() == expected.size();
        }
        return Objects.equals(expected.remove(key), removed) && expected.equals(mappingsOf(map));
    }

    /**
     * clear either leaves no mapping, or is unsupported and takes none out.
     * @see Map#clear
     */
    static boolean clearLeavesNoMapping(Map<?, ?> map) {
        int size = map.size();
        try {
            map.clear();
        } catch (UnsupportedOperationException refused) {
            return map.size() == size;
        }
        return map.isEmpty() && mappingsOf(map).isEmpty();
    }

    /**
     * The key set is a view: a key that is removed from it leaves the map.
     * @see Map#keySet
     * @unless copy
     * @unless snapshot
     */
    static <K, V> boolean keySetWritesThrough(Map<K, V> map, K key) {
        map.keySet().remove(key);
        return !map.containsKey(key);
    }

    /**
     * A map equals any map with the same mappings.
     * @see Map#equals
     */
    static boolean equalsAnyMapOfItsMappings(Map<?, ?> map) {
        return map.equals(mappingsOf(map));
    }

    /**
     * The hash code of a map is the sum of those of its entries.
     * @see Map#hashCode
     */
    static boolean hashCodeSumsTheEntries(Map<?, ?> map) {
        return map.hashCode() == mappingsOf(map).hashCode();
    }

    /**
     * For a null key, get either gives its value or null, or throws NullPointerException.
     * @see Map#get
     * @unless IllegalArgumentException
     * @unless default
     */
    static boolean getAnswersOrRejectsNull(Map<?, ?> map) {
        Object expected = mappingsOf(map).get(null);
        try {
            return Objects.equals(expected, map.get(null));
        } catch (NullPointerException allowed) {
            return true;
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            return false;
        }
    }

    /**
     * For a key of another type, get either returns null or throws ClassCastException.
     * @see Map#get
     * @unless IllegalArgumentException
     * @unless default
     */
    static boolean getAnswersOrRejectsAnotherType(Map<?, ?> map) {
        try {
            return map.get(new Object()) == null;
        } catch (ClassCastException allowed) {
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    private static <K, V> Map<K, V> mappingsOf(Map<K, V> map) {
        Map<K, V> mappings = new HashMap<>();
        for (Map.Entry<K, V> entry : map.entrySet()) {
            mappings.put(entry.getKey(), entry.getValue());
        }
        return mappings;
    }
}
