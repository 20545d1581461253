import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Queue;

class QueueContract {
    /**
     * peek gives an element and leaves it in the queue, or gives null if the queue is empty.
     * @see Queue#peek
     * @unless expire
     */
    static boolean peekOnlyLooks(Queue<?> queue) {
        List<Object> before = elementsOf(queue);
        try {
            Object head = queue.peek();
            return (before.isEmpty() ? head == null : before.contains(head)) && queue.size() == before.size();
        } catch (NoSuchElementException | IndexOutOfBoundsException e) {
            return false;
        }
    }

    /**
     * poll takes out the element that peek shows, or gives null if the queue is empty.
     * @see Queue#poll
     * @unless expire
     */
    static boolean pollTakesOutTheHead(Queue<?> queue) {
        int size = queue.size();
        Object head = queue.peek();
        try {
            return Objects.equals(head, queue.poll()) && queue.size() == Math.max(0, size - 1);
        } catch (NoSuchElementException | IndexOutOfBoundsException e) {
            return false;
        }
    }

    /**
     * element gives what peek gives, but throws NoSuchElementException if the queue is empty.
     * @see Queue#element
     */
    static boolean elementGivesTheHeadOrThrows(Queue<?> queue) {
        int size = queue.size();
        Object head = queue.peek();
        try {
            return Objects.equals(head, queue.element()) && size > 0 && queue.size() == size;
        } catch (NoSuchElementException expected) {
            return head == null;
        }
    }

    /**
     * remove takes out the element that peek shows, and throws NoSuchElementException if the queue is empty.
     * @see Queue#remove()
     */
    static boolean removeTakesOutTheHeadOrThrows(Queue<?> queue) {
        int size = queue.size();
        Object head = queue.peek();
        try {
            return Objects.equals(head, queue.remove()) && queue.size() == size - 1;
        } catch (NoSuchElementException expected) {
            return head == null;
        }
    }

    /**
     * offer either adds the element and returns true, or returns false and adds nothing, as when the queue is full.
     * @see Queue#offer
     * @unless IllegalStateException
     */
    static <E> boolean offerTellsWhetherItAdded(Queue<E> queue, E value) {
        int size = queue.size();
        try {
            return queue.offer(value) ? elementsOf(queue).contains(value) : queue.size() == size;
        } catch (IllegalStateException e) {
            return false;
        }
    }

    private static List<Object> elementsOf(Iterable<?> iterable) {
        List<Object> elements = new ArrayList<>();
        for (Object element : iterable) {
            elements.add(element);
        }
        return elements;
    }
}
