class ComparableContract {
    /**
     * Swapping the two sides of compareTo flips the sign of its result.
     * @see Comparable#compareTo
     * @unless always returns
     */
    static <T extends Comparable<? super T>> boolean compareToIsAntisymmetric(T x, T other) {
        return Integer.signum(x.compareTo(other)) == -Integer.signum(other.compareTo(x));
    }

    /**
     * If an object is greater than a second, and the second than a third, then it is greater than the third.
     * @see Comparable#compareTo
     * @unless always returns
     */
    static <T extends Comparable<? super T>> boolean compareToIsTransitive(T x, T other, T third) {
        return x.compareTo(other) <= 0 || other.compareTo(third) <= 0 || x.compareTo(third) > 0;
    }

    /**
     * Two objects that compare as equal compare alike with any third.
     * @see Comparable#compareTo
     * @unless always returns
     */
    static <T extends Comparable<? super T>> boolean compareToTreatsTiesAlike(T x, T other, T third) {
        return x.compareTo(other) != 0 || Integer.signum(x.compareTo(third)) == Integer.signum(other.compareTo(third));
    }

    /**
     * compareTo has no answer for null, and throws.
     * @see Comparable#compareTo
     * @unless always returns
     * @unless null
     */
    static <T extends Comparable<? super T>> boolean compareToRejectsNull(T x) {
        try {
            x.compareTo(null);
            return false;
        } catch (NullPointerException expected) {
            return true;
        }
    }
}
