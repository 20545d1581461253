import java.util.AbstractMap;
import java.util.Map;
import java.util.Objects;

class EntryContract {
    /**
     * An entry equals any entry with the same key and value.
     * @see Map.Entry#equals
     */
    static boolean equalsAnyEntryOfItsKeyAndValue(Map.Entry<?, ?> entry) {
        return entry.equals(new AbstractMap.SimpleEntry<>(entry));
    }

    /**
     * The hash code of an entry is the exclusive or of those of its key and its value.
     * @see Map.Entry#hashCode
     */
    static boolean hashCodeCombinesKeyAndValue(Map.Entry<?, ?> entry) {
        return entry.hashCode() == (Objects.hashCode(entry.getKey()) ^ Objects.hashCode(entry.getValue()));
    }

    /**
     * setValue either replaces the value and returns the old one, or is unsupported and leaves it there.
     * @see Map.Entry#setValue
     */
    static <K, V> boolean setValueReturnsTheOldValue(Map.Entry<K, V> entry, V value) {
        V old = entry.getValue();
        try {
            return Objects.equals(old, entry.setValue(value)) && value.equals(entry.getValue());
        } catch (UnsupportedOperationException refused) {
            return Objects.equals(old, entry.getValue());
        }
    }
}
