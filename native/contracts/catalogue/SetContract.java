import java.util.HashSet;
import java.util.Set;

class SetContract {
    /**
     * Adding an element that a set has already returns false, and changes nothing.
     * @see Set#add
     */
    static <E> boolean addRefusesADuplicate(Set<E> set, E value) {
        set.add(value);
        int size = set.size();
        return !set.add(value) && set.size() == size;
    }

    /**
     * A set has no two equal elements.
     * @see Set#iterator
     */
    static boolean holdsNoDuplicates(Set<?> set) {
        Set<Object> seen = new HashSet<>();
        for (Object element : set) {
            if (!seen.add(element)) {
                return false;
            }
        }
        return true;
    }

    /**
     * A set equals any set with the same elements.
     * @see Set#equals
     */
    static boolean equalsAnySetOfItsElements(Set<?> set) {
        return set.equals(new HashSet<>(set));
    }

    /**
     * The hash code of a set is the sum of those of its elements.
     * @see Set#hashCode
     */
    static boolean hashCodeSumsTheElements(Set<?> set) {
        return set.hashCode() == new HashSet<>(set).hashCode();
    }
}
