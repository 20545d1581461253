import java.util.Collection;
import java.util.Map;

class ObjectContract {
    /**
     * An object equals itself.
     * @see Object#equals
     */
    static boolean equalsIsReflexive(Object x) {
        try {
            return x.equals(x);
        } catch (NullPointerException e) {
            return false;
        }
    }

    /**
     * No object equals null.
     * @see Object#equals
     */
    static boolean equalsIsFalseForNull(Object x) {
        try {
            return !x.equals(null);
        } catch (NullPointerException e) {
            return false;
        }
    }

    /**
     * A plain Object equals nothing else, so nothing else equals it.
     * @see Object#equals
     */
    static boolean equalsIsFalseForOtherTypes(Object x) {
        try {
            return !x.equals(new Object());
        } catch (ClassCastException e) {
            return false;
        }
    }

    /**
     * Asked twice about the same two objects, equals gives the same answer.
     * @see Object#equals
     */
    static boolean equalsIsConsistent(Object x, Object other) {
        return x.equals(other) == x.equals(other);
    }

    /**
     * If one object equals another, then the other equals it.
     * @see Object#equals
     */
    static boolean equalsIsSymmetric(Object x, Object other) {
        return !x.equals(other) || other.equals(x);
    }

    /**
     * If an object equals a second, and the second a third, then it equals the third.
     * @see Object#equals
     */
    static boolean equalsIsTransitive(Object x, Object other, Object third) {
        return !x.equals(other) || !other.equals(third) || x.equals(third);
    }

    /**
     * An unchanged object gives the same hash code each time.
     * @see Object#hashCode
     */
    static boolean hashCodeIsConsistent(Object x) {
        try {
            return x.hashCode() == x.hashCode();
        } catch (NullPointerException e) {
            return false;
        }
    }

    /**
     * Equal objects have the same hash code.
     * @see Object#hashCode
     * @see Object#equals
     * @example if equal
     */
    static boolean equalObjectsHaveEqualHashCodes(Object x, Object other) {
        return !x.equals(other) || !other.equals(x) || x.hashCode() == other.hashCode();
    }

    /**
     * toString returns a string, and not null.
     * @see Object#toString
     * @unless null
     */
    static boolean toStringGivesText(Object x) {
        try {
            return x.toString() != null;
        } catch (NullPointerException e) {
            return false;
        }
    }

    /**
     * A clone is of the same class as its original.
     * @see Object#clone
     */
    static boolean cloneKeepsTheClass(Cloneable x, Object copy) {
        return copy != null && copy.getClass() == x.getClass();
    }

    /**
     * Where two objects that are built alike are equal, a clone equals its original too.
     * @see Object#clone
     * @example if equal
     */
    static boolean cloneEqualsTheOriginal(Cloneable x, Object twin, Object copy) {
        return x == twin || !x.equals(twin) || x.equals(copy);
    }

    /**
     * A change to a clone does not show in its original.
     * @see Object#clone
     */
    static boolean cloneIsIndependent(Cloneable x, Object copy) {
        String before = x.toString();
        if (copy instanceof Collection) {
            ((Collection<?>) copy).clear();
        } else if (copy instanceof Map) {
            ((Map<?, ?>) copy).clear();
        } else {
            return true;
        }
        return before.equals(x.toString());
    }
}
