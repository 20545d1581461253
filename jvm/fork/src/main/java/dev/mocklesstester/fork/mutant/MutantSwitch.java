package dev.mocklesstester.fork.mutant;

import java.util.Arrays;

/**
 * Chooses which mutant of the woven classes is on. With none on, it records which mutants are infected: those that
 * would have computed something else. Only these can be killed by the code that ran.
 *
 * <p>The methods from {@link #fires} on are for woven code. None of them runs user code.
 */
public final class MutantSwitch {
    /** Stands for no mutant where an id is expected. */
    public static final int NONE = -1;

    private static final Object LOCK = new Object();

    private static volatile int active = NONE;
    private static boolean[] infected = new boolean[0];
    private static int[] pending = new int[0];
    private static int pendingCount;

    private MutantSwitch() {}

    /** Switches every mutant off and forgets all infections. */
    public static void reset(int mutantCount) {
        synchronized (LOCK) {
            active = NONE;
            infected = new boolean[mutantCount];
            pending = new int[mutantCount];
            pendingCount = 0;
        }
    }

    /** With {@link #NONE}, the classes behave as the originals do and infections are recorded. */
    public static void activate(int id) {
        active = id;
    }

    /** Returns the sorted ids of the mutants that have been infected since the last call. */
    public static int[] takeInfected() {
        synchronized (LOCK) {
            int[] ids = Arrays.copyOf(pending, pendingCount);
            pendingCount = 0;
            for (int id : ids) {
                infected[id] = false;
            }
            Arrays.sort(ids);
            return ids;
        }
    }

    /** Whether this mutant is on. With none on it is marked as infected, so call this only where it would differ. */
    public static boolean fires(int id) {
        int current = active;
        if (current != NONE) {
            return current == id;
        }
        if (isNewlyInfected(id)) {
            // User code may run on threads of its own.
            synchronized (LOCK) {
                if (isNewlyInfected(id)) {
                    infected[id] = true;
                    pending[pendingCount++] = id;
                }
            }
        }
        return false;
    }

    /** The range is checked, since a thread left over from an earlier class under test may pass any id. */
    private static boolean isNewlyInfected(int id) {
        boolean[] known = infected;
        return id != NONE && id < known.length && !known[id];
    }

    /** Decides an {@code IF_ICMP} jump. Moving a boundary changes the outcome for equal operands only. */
    public static boolean compare(int left, int right, int opcode, int boundaryId, int negationId) {
        return Arithmetic.holds(opcode, left, right) ^ (left == right && fires(boundaryId)) ^ fires(negationId);
    }

    public static boolean same(Object left, Object right, int negationId) {
        return (left == right) ^ fires(negationId);
    }

    /** Passes on the value of a condition, unless the mistake is on that has made it always true or always false. */
    public static boolean forced(boolean value, int trueId, int falseId) {
        return value ^ fires(value ? falseId : trueId);
    }

    public static int increment(int value, int step, int id) {
        // `iinc` has 16 bits for the step, so negating -32768 changes nothing.
        int opposite = (short) -step;
        return value + (opposite != step && fires(id) ? opposite : step);
    }

    public static int math(int left, int right, int operator, int id) {
        int substitute = Arithmetic.substitute(operator);
        boolean differs = right == 0 && (Arithmetic.divides(operator) || Arithmetic.divides(substitute))
                || Arithmetic.apply(operator, left, right) != Arithmetic.apply(substitute, left, right);
        return Arithmetic.apply(differs && fires(id) ? substitute : operator, left, right);
    }

    public static long math(long left, long right, int operator, int id) {
        int substitute = Arithmetic.substitute(operator);
        boolean differs = right == 0 && (Arithmetic.divides(operator) || Arithmetic.divides(substitute))
                || Arithmetic.apply(operator, left, right) != Arithmetic.apply(substitute, left, right);
        return Arithmetic.apply(differs && fires(id) ? substitute : operator, left, right);
    }

    public static float math(float left, float right, int operator, int id) {
        float original = Arithmetic.apply(operator, left, right);
        float mutated = Arithmetic.apply(Arithmetic.substitute(operator), left, right);
        return Float.compare(original, mutated) != 0 && fires(id) ? mutated : original;
    }

    public static double math(double left, double right, int operator, int id) {
        double original = Arithmetic.apply(operator, left, right);
        double mutated = Arithmetic.apply(Arithmetic.substitute(operator), left, right);
        return Double.compare(original, mutated) != 0 && fires(id) ? mutated : original;
    }

    public static int minus(int value, int id) {
        return value != -value && fires(id) ? value : -value;
    }

    public static long minus(long value, int id) {
        return value != -value && fires(id) ? value : -value;
    }

    public static float minus(float value, int id) {
        return !Float.isNaN(value) && fires(id) ? value : -value;
    }

    public static double minus(double value, int id) {
        return !Double.isNaN(value) && fires(id) ? value : -value;
    }

    public static int zeroResult(int value, int id) {
        return value != 0 && fires(id) ? 0 : value;
    }

    public static long zeroResult(long value, int id) {
        return value != 0 && fires(id) ? 0 : value;
    }

    public static float zeroResult(float value, int id) {
        return Float.compare(value, 0) != 0 && fires(id) ? 0 : value;
    }

    public static double zeroResult(double value, int id) {
        return Double.compare(value, 0) != 0 && fires(id) ? 0 : value;
    }

    public static boolean booleanResult(boolean value, boolean replacement, int id) {
        return value != replacement && fires(id) ? replacement : value;
    }

    public static Boolean booleanResult(Boolean value, boolean replacement, int id) {
        Boolean boxed = replacement;
        return !boxed.equals(value) && fires(id) ? boxed : value;
    }

    public static Object emptyResult(Object value, String type, int id) {
        Object empty = EmptyValues.of(type);
        return !EmptyValues.isSame(empty, value) && fires(id) ? empty : value;
    }

    public static boolean returnsNull(Object value, int id) {
        return value != null && fires(id);
    }
}
