import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.ListIterator;

class ListContract {
    /**
     * get gives the elements in the iterator's order.
     * @see List#get
     */
    static <E> boolean getFollowsTheIterator(List<E> list) {
        List<E> byIndex = new ArrayList<>();
        for (int i = 0; i < list.size(); i++) {
            byIndex.add(list.get(i));
        }
        return byIndex.equals(copyOf(list));
    }

    /**
     * get throws IndexOutOfBoundsException for an index before the start or at the size.
     * @see List#get
     */
    static boolean getRejectsAnIndexOutside(List<?> list) {
        return isOutOfBounds(() -> list.get(-1)) && isOutOfBounds(() -> list.get(list.size()));
    }

    /**
     * add throws IndexOutOfBoundsException for an index past the size.
     * @see List#add(int, Object)
     */
    static <E> boolean addRejectsAnIndexOutside(List<E> list, E value) {
        return isOutOfBounds(() -> list.add(list.size() + 1, value));
    }

    /**
     * add puts the element at the end.
     * @see List#add(Object)
     */
    static <E> boolean addAppends(List<E> list, E value) {
        List<E> expected = copyOf(list);
        expected.add(value);
        return !list.add(value) || expected.equals(copyOf(list));
    }

    /**
     * add with an index puts the element there, and moves the later ones up.
     * @see List#add(int, Object)
     */
    static <E> boolean addInsertsAtTheIndex(List<E> list, int index, E value) {
        List<E> expected = copyOf(list);
        expected.add(index, value);
        list.add(index, value);
        return expected.equals(copyOf(list));
    }

    /**
     * set either replaces the element at the index and returns the old one, or is unsupported and leaves it there.
     * @see List#set
     */
    static <E> boolean setReplacesOneElement(List<E> list, int index, E value) {
        List<E> expected = copyOf(list);
        E old = expected.set(index, value);
        try {
            return old.equals(list.set(index, value)) && expected.equals(copyOf(list));
        } catch (UnsupportedOperationException refused) {
            return old.equals(list.get(index));
        }
    }

    /**
     * remove with an index takes out the element there, and returns it.
     * @see List#remove(int)
     */
    static <E> boolean removeTakesOutTheIndex(List<E> list, int index) {
        List<E> expected = copyOf(list);
        return expected.remove(index).equals(list.remove(index)) && expected.equals(copyOf(list));
    }

    /**
     * indexOf gives the first place of an element, or -1.
     * @see List#indexOf
     */
    static <E> boolean indexOfFindsTheFirst(List<E> list, E value) {
        return list.indexOf(value) == copyOf(list).indexOf(value);
    }

    /**
     * lastIndexOf gives the last place of an element, or -1.
     * @see List#lastIndexOf
     */
    static <E> boolean lastIndexOfFindsTheLast(List<E> list, E value) {
        return list.lastIndexOf(value) == copyOf(list).lastIndexOf(value);
    }

    /**
     * A list equals any list with the same elements in the same order.
     * @see List#equals
     */
    static boolean equalsAnyListOfItsElements(List<?> list) {
        return list.equals(copyOf(list));
    }

    /**
     * The hash code of a list is that of any list with the same elements.
     * @see List#hashCode
     */
    static boolean hashCodeFollowsTheListFormula(List<?> list) {
        return list.hashCode() == copyOf(list).hashCode();
    }

    /**
     * From the end, a list iterator gives the elements in reverse.
     * @see List#listIterator(int)
     */
    static <E> boolean listIteratorWalksBack(List<E> list) {
        List<E> walked = new ArrayList<>();
        for (ListIterator<E> iterator = list.listIterator(list.size()); iterator.hasPrevious(); ) {
            walked.add(iterator.previous());
        }
        Collections.reverse(walked);
        return walked.equals(copyOf(list));
    }

    /**
     * subList holds the elements from its first index up to, but without, its second.
     * @see List#subList
     */
    static <E> boolean subListHoldsTheRange(List<E> list, int from, int to) {
        return copyOf(list).subList(from, to).equals(copyOf(list.subList(from, to)));
    }

    private static <E> List<E> copyOf(List<E> list) {
        List<E> elements = new ArrayList<>();
        for (E element : list) {
            elements.add(element);
        }
        return elements;
    }

    private static boolean isOutOfBounds(Runnable call) {
        try {
            call.run();
            return false;
        } catch (IndexOutOfBoundsException expected) {
            return true;
        }
    }
}
