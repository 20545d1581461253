import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

class DequeContract {
    /**
     * peekFirst gives the first element and leaves it there, or gives null if the deque is empty.
     * @see Deque#peekFirst
     */
    static boolean peekFirstShowsTheFirst(Deque<?> deque) {
        return deque.isEmpty() ? givesNull(deque::peekFirst) : shows(deque, firstOf(deque), deque::peekFirst);
    }

    /**
     * getFirst gives the first element and leaves it there, or throws NoSuchElementException if the deque is empty.
     * @see Deque#getFirst
     */
    static boolean getFirstShowsTheFirstOrThrows(Deque<?> deque) {
        return deque.isEmpty() ? findsNone(deque::getFirst) : shows(deque, firstOf(deque), deque::getFirst);
    }

    /**
     * pollFirst takes out the first element, or gives null if the deque is empty.
     * @see Deque#pollFirst
     */
    static boolean pollFirstTakesOutTheFirst(Deque<?> deque) {
        return deque.isEmpty() ? givesNull(deque::pollFirst) : takesOut(deque, 0, deque::pollFirst);
    }

    /**
     * removeFirst takes out the first element, or throws NoSuchElementException if the deque is empty.
     * @see Deque#removeFirst
     */
    static boolean removeFirstTakesOutTheFirstOrThrows(Deque<?> deque) {
        return deque.isEmpty() ? findsNone(deque::removeFirst) : takesOut(deque, 0, deque::removeFirst);
    }

    /**
     * addFirst either puts a new element at the front, or throws and adds nothing, as when the deque is full.
     * @see Deque#addFirst
     */
    static <E> boolean addFirstPutsItAtTheFront(Deque<E> deque, E value) {
        return addsOrRefuses(deque, value, () -> deque.addFirst(value), () -> firstOf(deque));
    }

    /**
     * offerFirst either puts a new element at the front and returns true, or returns false and adds nothing.
     * @see Deque#offerFirst
     * @unless IllegalStateException
     */
    static <E> boolean offerFirstPutsItAtTheFront(Deque<E> deque, E value) {
        return offers(deque, value, () -> deque.offerFirst(value), () -> firstOf(deque));
    }

    /**
     * removeFirstOccurrence takes out the first equal element, and returns whether there was one.
     * @see Deque#removeFirstOccurrence
     */
    static <E> boolean removeFirstOccurrenceTakesOutTheFirst(Deque<E> deque, E value) {
        List<Object> expected = elementsOf(deque);
        int at = expected.indexOf(value);
        if (at >= 0) {
            expected.remove(at);
        }
        return deque.removeFirstOccurrence(value) == (at >= 0) && expected.equals(elementsOf(deque));
    }

    /**
     * peekLast gives the last element and leaves it there, or gives null if the deque is empty.
     * @see Deque#peekLast
     */
    static boolean peekLastShowsTheLast(Deque<?> deque) {
        return deque.isEmpty() ? givesNull(deque::peekLast) : shows(deque, lastOf(deque), deque::peekLast);
    }

    /**
     * getLast gives the last element and leaves it there, or throws NoSuchElementException if the deque is empty.
     * @see Deque#getLast
     */
    static boolean getLastShowsTheLastOrThrows(Deque<?> deque) {
        return deque.isEmpty() ? findsNone(deque::getLast) : shows(deque, lastOf(deque), deque::getLast);
    }

    /**
     * pollLast takes out the last element, or gives null if the deque is empty.
     * @see Deque#pollLast
     */
    static boolean pollLastTakesOutTheLast(Deque<?> deque) {
        return deque.isEmpty() ? givesNull(deque::pollLast) : takesOut(deque, deque.size() - 1, deque::pollLast);
    }

    /**
     * removeLast takes out the last element, or throws NoSuchElementException if the deque is empty.
     * @see Deque#removeLast
     */
    static boolean removeLastTakesOutTheLastOrThrows(Deque<?> deque) {
        return deque.isEmpty() ? findsNone(deque::removeLast) : takesOut(deque, deque.size() - 1, deque::removeLast);
    }

    /**
     * addLast either puts a new element at the end, or throws and adds nothing, as when the deque is full.
     * @see Deque#addLast
     */
    static <E> boolean addLastPutsItAtTheEnd(Deque<E> deque, E value) {
        return addsOrRefuses(deque, value, () -> deque.addLast(value), () -> lastOf(deque));
    }

    /**
     * offerLast either puts a new element at the end and returns true, or returns false and adds nothing.
     * @see Deque#offerLast
     * @unless IllegalStateException
     */
    static <E> boolean offerLastPutsItAtTheEnd(Deque<E> deque, E value) {
        return offers(deque, value, () -> deque.offerLast(value), () -> lastOf(deque));
    }

    /**
     * removeLastOccurrence takes out the last equal element, and returns whether there was one.
     * @see Deque#removeLastOccurrence
     */
    static <E> boolean removeLastOccurrenceTakesOutTheLast(Deque<E> deque, E value) {
        List<Object> expected = elementsOf(deque);
        int at = expected.lastIndexOf(value);
        if (at >= 0) {
            expected.remove(at);
        }
        return deque.removeLastOccurrence(value) == (at >= 0) && expected.equals(elementsOf(deque));
    }

    /**
     * descendingIterator gives the elements from the last to the first.
     * @see Deque#descendingIterator
     */
    static boolean descendingIteratorWalksBack(Deque<?> deque) {
        List<Object> walked = new ArrayList<>();
        for (Iterator<?> iterator = deque.descendingIterator(); iterator.hasNext(); ) {
            walked.add(iterator.next());
        }
        Collections.reverse(walked);
        return walked.equals(elementsOf(deque));
    }

    /**
     * As a stack, a deque pushes at the front.
     * @see Deque#push
     */
    static <E> boolean pushPutsItAtTheFront(Deque<E> deque, E value) {
        return addsOrRefuses(deque, value, () -> deque.push(value), () -> firstOf(deque));
    }

    /**
     * As a stack, a deque pops its first element, or throws NoSuchElementException if it is empty.
     * @see Deque#pop
     */
    static boolean popTakesOutTheFirstOrThrows(Deque<?> deque) {
        return deque.isEmpty() ? findsNone(deque::pop) : takesOut(deque, 0, deque::pop);
    }

    /**
     * As a queue, a deque has its head at the front.
     * @see Deque#peek
     */
    static boolean peekShowsTheFirst(Deque<?> deque) {
        return deque.isEmpty() ? givesNull(deque::peek) : shows(deque, firstOf(deque), deque::peek);
    }

    /**
     * As a queue, a deque takes a new element at the end.
     * @see Deque#offer
     * @unless IllegalStateException
     */
    static <E> boolean offerPutsItAtTheEnd(Deque<E> deque, E value) {
        return offers(deque, value, () -> deque.offer(value), () -> lastOf(deque));
    }

    private static boolean shows(Deque<?> deque, Object expected, Supplier<?> call) {
        int size = deque.size();
        return Objects.equals(expected, call.get()) && deque.size() == size;
    }

    private static boolean takesOut(Deque<?> deque, int at, Supplier<?> call) {
        List<Object> expected = elementsOf(deque);
        return Objects.equals(expected.remove(at), call.get()) && expected.equals(elementsOf(deque));
    }

    private static boolean addsOrRefuses(Deque<?> deque, Object value, Runnable call, Supplier<?> atThatEnd) {
        List<Object> before = elementsOf(deque);
        try {
            call.run();
        } catch (IllegalStateException | UnsupportedOperationException refused) {
            return deque.size() == before.size();
        }
        return before.contains(value) || value.equals(atThatEnd.get());
    }

    private static boolean offers(Deque<?> deque, Object value, BooleanSupplier call, Supplier<?> atThatEnd) {
        List<Object> before = elementsOf(deque);
        try {
            if (!call.getAsBoolean()) {
                return deque.size() == before.size();
            }
        } catch (IllegalStateException e) {
            return false;
        }
        return before.contains(value) || value.equals(atThatEnd.get());
    }

    private static boolean givesNull(Supplier<?> call) {
        try {
            return call.get() == null;
        } catch (NoSuchElementException | IndexOutOfBoundsException e) {
            return false;
        }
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

    private static Object firstOf(Deque<?> deque) {
        List<Object> elements = elementsOf(deque);
        return elements.isEmpty() ? null : elements.get(0);
    }

    private static Object lastOf(Deque<?> deque) {
        List<Object> elements = elementsOf(deque);
        return elements.isEmpty() ? null : elements.get(elements.size() - 1);
    }

    private static List<Object> elementsOf(Iterable<?> iterable) {
        List<Object> elements = new ArrayList<>();
        for (Object element : iterable) {
            elements.add(element);
        }
        return elements;
    }
}
