import java.util.ListIterator;
import java.util.NoSuchElementException;
import java.util.Objects;

class ListIteratorContract {
    /**
     * After next, there is an element to go back to.
     * @see ListIterator#hasPrevious
     */
    static boolean hasPreviousAfterNext(ListIterator<?> iterator) {
        iterator.next();
        return iterator.hasPrevious();
    }

    /**
     * previous gives the element that next has just given, and next then gives it again.
     * @see ListIterator#previous
     */
    static boolean previousUndoesNext(ListIterator<?> iterator) {
        Object element = iterator.next();
        try {
            return Objects.equals(element, iterator.previous()) && Objects.equals(element, iterator.next());
        } catch (NoSuchElementException | IndexOutOfBoundsException e) {
            return false;
        }
    }

    /**
     * When there is no earlier element, previous throws NoSuchElementException.
     * @see ListIterator#previous
     * @unless IllegalStateException
     */
    static boolean previousThrowsAtTheStart(ListIterator<?> iterator) {
        for (int i = 0; i < 100 && iterator.hasPrevious(); i++) {
            iterator.previous();
        }
        try {
            if (!iterator.hasPrevious()) {
                iterator.previous();
                return false;
            }
            return true;
        } catch (NoSuchElementException expected) {
            return true;
        } catch (IndexOutOfBoundsException | NullPointerException e) {
            return false;
        }
    }

    /**
     * nextIndex is the number of elements that lie before the cursor.
     * @see ListIterator#nextIndex
     */
    static boolean nextIndexCountsTheEarlierElements(ListIterator<?> iterator) {
        int index = iterator.nextIndex();
        int earlier = 0;
        for (; earlier < 100 && iterator.hasPrevious(); earlier++) {
            iterator.previous();
        }
        return earlier == 100 || index == earlier;
    }

    /**
     * previousIndex is one less than the number of elements before the cursor, and so -1 at the start.
     * @see ListIterator#previousIndex
     */
    static boolean previousIndexIsThatOfTheEarlierElement(ListIterator<?> iterator) {
        int index = iterator.previousIndex();
        int earlier = 0;
        for (; earlier < 100 && iterator.hasPrevious(); earlier++) {
            iterator.previous();
        }
        return earlier == 100 || index == earlier - 1;
    }

    /**
     * set either replaces the element that was given last, or is unsupported and leaves it there.
     * @see ListIterator#set
     */
    static <E> boolean setReplacesTheLastElementGiven(ListIterator<E> iterator, E value) {
        E old = iterator.next();
        try {
            iterator.set(value);
        } catch (UnsupportedOperationException refused) {
            return Objects.equals(old, iterator.previous());
        }
        return value.equals(iterator.previous());
    }

    /**
     * add either inserts the element just before the cursor, or is unsupported and leaves the cursor where it was.
     * @see ListIterator#add
     */
    static <E> boolean addInsertsBeforeTheCursor(ListIterator<E> iterator, E value) {
        int index = iterator.nextIndex();
        try {
            iterator.add(value);
        } catch (UnsupportedOperationException refused) {
            return iterator.nextIndex() == index;
        }
        return iterator.hasPrevious() && value.equals(iterator.previous());
    }

    /**
     * remove after next takes out an element before the cursor, so the index is again what it was.
     * @see ListIterator#remove
     * @see ListIterator#nextIndex
     */
    static boolean removeMovesTheCursorBack(ListIterator<?> iterator) {
        int index = iterator.nextIndex();
        iterator.next();
        iterator.remove();
        return iterator.nextIndex() == index;
    }

    /**
     * Right after add, set throws IllegalStateException, unless it is unsupported.
     * @see ListIterator#set
     */
    static <E> boolean setAfterAddThrows(ListIterator<E> iterator, E value) {
        iterator.add(value);
        try {
            iterator.set(value);
            return false;
        } catch (IllegalStateException | UnsupportedOperationException expected) {
            return true;
        }
    }
}
