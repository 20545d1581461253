import java.util.Iterator;
import java.util.NoSuchElementException;

class IteratorContract {
    /**
     * hasNext only looks: asking again changes nothing.
     * @see Iterator#hasNext
     * @example always
     */
    static boolean hasNextDoesNotAdvance(Iterator<?> iterator) {
        boolean first = iterator.hasNext();
        for (int i = 0; i < 20; i++) {
            if (iterator.hasNext() != first) {
                return false;
            }
        }
        return true;
    }

    /**
     * While hasNext is true, next has an element to give.
     * @see Iterator#next
     */
    static boolean nextGivesWhatHasNextPromised(Iterator<?> iterator) {
        for (int i = 0; i < 100 && iterator.hasNext(); i++) {
            try {
                iterator.next();
            } catch (NoSuchElementException e) {
                return false;
            }
        }
        return true;
    }

    /**
     * When no element is left, next throws NoSuchElementException.
     * @see Iterator#next
     * @unless IllegalStateException
     */
    static boolean nextThrowsAtTheEnd(Iterator<?> iterator) {
        for (int i = 0; i < 100 && iterator.hasNext(); i++) {
            iterator.next();
        }
        try {
            if (!iterator.hasNext()) {
                iterator.next();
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
     * A second remove after one next throws IllegalStateException.
     * @see Iterator#remove
     */
    static boolean removeTwiceThrows(Iterator<?> iterator) {
        iterator.next();
        iterator.remove();
        try {
            iterator.remove();
            return false;
        } catch (IllegalStateException expected) {
            return true;
        }
    }
}
