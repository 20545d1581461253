import java.util.Comparator;

class ComparatorContract {
    /**
     * Swapping the arguments of compare flips the sign of its result.
     * @see Comparator#compare
     */
    static <T> boolean compareIsAntisymmetric(Comparator<T> order, T a, T b) {
        return Integer.signum(order.compare(a, b)) == -Integer.signum(order.compare(b, a));
    }

    /**
     * If a value is greater than a second, and the second than a third, then it is greater than the third.
     * @see Comparator#compare
     */
    static <T> boolean compareIsTransitive(Comparator<T> order, T a, T b, T c) {
        return order.compare(a, b) <= 0 || order.compare(b, c) <= 0 || order.compare(a, c) > 0;
    }

    /**
     * Two values that compare as equal compare alike with any third.
     * @see Comparator#compare
     */
    static <T> boolean compareTreatsTiesAlike(Comparator<T> order, T a, T b, T c) {
        return order.compare(a, b) != 0 || Integer.signum(order.compare(a, c)) == Integer.signum(order.compare(b, c));
    }
}
