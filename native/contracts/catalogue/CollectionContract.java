import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;

class CollectionContract {
    /**
     * size is the number of elements that the iterator gives.
     * @see Collection#size
     * @see Collection#iterator
     */
    static boolean sizeCountsTheElements(Collection<?> collection) {
        return collection.size() == elementsOf(collection).size();
    }

    /**
     * isEmpty is true exactly when there is no element.
     * @see Collection#isEmpty
     */
    static boolean isEmptyAgreesWithSize(Collection<?> collection) {
        return collection.isEmpty() == (collection.size() == 0);
    }

    /**
     * contains is true for each element.
     * @see Collection#contains
     */
    static boolean containsEachElement(Collection<?> collection) {
        return elementsOf(collection).stream().allMatch(collection::contains);
    }

    /**
     * contains is true only for an element.
     * @see Collection#contains
     */
    static <E> boolean containsOnlyElements(Collection<E> collection, E value) {
        return !collection.contains(value) || elementsOf(collection).contains(value);
    }

    /**
     * toArray holds the elements that the iterator gives.
     * @see Collection#toArray()
     */
    static boolean toArrayHoldsTheElements(Collection<?> collection) {
        return sameElements(Arrays.asList(collection.toArray()), elementsOf(collection));
    }

    /**
     * toArray fills an array that is large enough, and puts null after the last element.
     * @see Collection#toArray(Object[])
     */
    static boolean toArrayFillsALargerArray(Collection<?> collection) {
        Object[] array = new Object[collection.size() + 1];
        Arrays.fill(array, "unset");
        return collection.toArray(array) == array && array[array.length - 1] == null;
    }

    /**
     * Either add refuses the element and adds nothing, or the collection then contains it.
     * @see Collection#add
     */
    static <E> boolean addMakesItAnElement(Collection<E> collection, E value) {
        int size = collection.size();
        try {
            collection.add(value);
        } catch (UnsupportedOperationException | IllegalStateException | IllegalArgumentException refused) {
            return collection.size() == size;
        }
        return collection.contains(value);
    }

    /**
     * add returns false only if it changed nothing, and true if it added an element.
     * @see Collection#add
     */
    static <E> boolean addTellsWhetherItChanged(Collection<E> collection, E value) {
        List<Object> before = elementsOf(collection);
        if (!collection.add(value)) {
            return before.size() == collection.size();
        }
        return before.contains(value) || !before.equals(elementsOf(collection));
    }

    /**
     * remove either takes out one instance of an element and returns whether there was one, or is unsupported.
     * @see Collection#remove
     */
    static <E> boolean removeTakesOutOneElement(Collection<E> collection, E value) {
        List<Object> expected = elementsOf(collection);
        boolean wasThere;
        try {
            wasThere = collection.remove(value);
        } catch (UnsupportedOperationException refused) {
            return collection.size() == expected.size();
        }
        return expected.remove(value) == wasThere && sameElements(expected, elementsOf(collection));
    }

    /**
     * removeAll takes out every instance of the given elements, and returns whether there was one.
     * @see Collection#removeAll
     */
    static <E> boolean removeAllTakesOutEveryInstance(Collection<E> collection, E value) {
        List<Object> expected = elementsOf(collection);
        List<E> values = Collections.singletonList(value);
        boolean changes = expected.removeAll(values);
        return changes == collection.removeAll(values) && sameElements(expected, elementsOf(collection));
    }

    /**
     * retainAll keeps only the given elements, and returns whether it took any out.
     * @see Collection#retainAll
     */
    static <E> boolean retainAllKeepsOnlyThose(Collection<E> collection, E value) {
        List<Object> expected = elementsOf(collection);
        List<E> values = Collections.singletonList(value);
        boolean changes = expected.retainAll(values);
        return changes == collection.retainAll(values) && sameElements(expected, elementsOf(collection));
    }

    /**
     * clear either leaves no element, or is unsupported and takes none out.
     * @see Collection#clear
     */
    static boolean clearLeavesNothing(Collection<?> collection) {
        int size = collection.size();
        try {
            collection.clear();
        } catch (UnsupportedOperationException refused) {
            return collection.size() == size;
        }
        return collection.isEmpty() && !collection.iterator().hasNext();
    }

    /**
     * The iterator's remove takes the last element that it gave out of the collection.
     * @see Collection#iterator
     * @unless copy
     * @unless snapshot
     */
    static boolean iteratorRemoveTakesOutOneElement(Collection<?> collection) {
        int size = collection.size();
        Iterator<?> iterator = collection.iterator();
        iterator.next();
        iterator.remove();
        return collection.size() == size - 1;
    }

    /**
     * For null, contains either tells whether it is an element, or throws NullPointerException.
     * @see Collection#contains
     * @unless IllegalArgumentException
     */
    static boolean containsAnswersOrRejectsNull(Collection<?> collection) {
        boolean expected = elementsOf(collection).contains(null);
        try {
            return collection.contains(null) == expected;
        } catch (NullPointerException allowed) {
            return true;
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            return false;
        }
    }

    /**
     * For an object of another type, contains either returns false or throws ClassCastException.
     * @see Collection#contains
     * @unless IllegalArgumentException
     */
    static boolean containsAnswersOrRejectsAnotherType(Collection<?> collection) {
        try {
            return !collection.contains(new Object());
        } catch (ClassCastException allowed) {
            return true;
        } catch (IllegalArgumentException e) {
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

    private static boolean sameElements(List<Object> some, List<Object> others) {
        List<Object> left = new ArrayList<>(others);
        return some.stream().allMatch(left::remove) && left.isEmpty();
    }
}
