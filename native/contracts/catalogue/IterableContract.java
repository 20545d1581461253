import java.util.Iterator;

class IterableContract {
    /**
     * iterator returns an iterator, and not null.
     * @see Iterable#iterator
     * @unless null
     */
    static boolean iteratorIsNotNull(Iterable<?> iterable) {
        return iterable.iterator() != null;
    }

    /**
     * On a new iterator, remove throws IllegalStateException.
     * @see Iterable#iterator
     */
    static boolean removeBeforeNextThrows(Iterable<?> iterable) {
        Iterator<?> iterator = iterable.iterator();
        if (iterator == iterable.iterator()) {
            return true;
        }
        try {
            iterator.remove();
            return false;
        } catch (IllegalStateException expected) {
            return true;
        }
    }
}
