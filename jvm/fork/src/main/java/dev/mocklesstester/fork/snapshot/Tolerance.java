package dev.mocklesstester.fork.snapshot;

import java.lang.reflect.Array;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Says which other results would pass the assertion of a result. A mutant that gives one of them is not killed. */
public interface Tolerance {
    Tolerance NONE = (other, values) -> false;

    /** The expected value is rounded when it is written, which moves the edge of its tolerance a little. */
    double ROUNDING_MARGIN = 1.2;

    /** @param values the results of the run that gave {@code other}, by statement */
    boolean accepts(Object other, Object[] values);

    /** A kind of snapshot that is not named here is asserted exactly. Of a comparison, only the sign is asserted. */
    static Tolerance of(Snapshot snapshot, Object value, boolean isComparison) {
        if (isComparison) {
            return (other, all) -> Integer.signum((Integer) other) == Integer.signum((Integer) value);
        }
        Object[] parts = snapshot.parts;
        switch (snapshot.kind) {
            case "literal":
            case "array":
                return ofNumbers(value);
            case "arrayLength":
                int length = (Integer) parts[0];
                return (other, all) -> other != null && other.getClass().isArray() && Array.getLength(other) == length;
            case "longText":
                return (other, all) -> other instanceof String && ((String) other).startsWith((String) parts[1]);
            case "value":
                if (parts[0].equals("enum")) {
                    return (other, all) -> mayEqual(value, other);
                }
                return snapshot.variables.isEmpty() ? NONE : ofHolderOfVariables(value);
            case "object":
                if (parts[0] != null) {
                    return (other, all) -> other == all[(Integer) parts[0]];
                }
                Class<?> type = parts[1] != null ? value.getClass() : Object.class;
                return (other, all) -> type.isInstance(other);
            default:
                return NONE;
        }
    }

    /** Whether the assertion of a constant might pass. If the user's {@code equals} fails, no kill is claimed. */
    private static boolean mayEqual(Object constant, Object other) {
        try {
            return constant.equals(other) || other != null && other.equals(constant);
        } catch (RuntimeException failed) {
            return true;
        }
    }

    /** Other elements than the test's own objects may yet equal them, so only another size is sure to be noticed. */
    private static Tolerance ofHolderOfVariables(Object value) {
        int size = sizeOf(value);
        return (other, all) -> sizeOf(other) == size;
    }

    /** Returns -1 for anything but an array or one of the JDK's containers, so as to run none of the user's code. */
    private static int sizeOf(Object value) {
        if (value instanceof Object[]) {
            return ((Object[]) value).length;
        }
        if (value == null || value.getClass().getClassLoader() != null) {
            return -1;
        }
        if (value instanceof Optional) {
            return ((Optional<?>) value).isPresent() ? 1 : 0;
        }
        if (value instanceof Map) {
            return ((Map<?, ?>) value).size();
        }
        return value instanceof Collection ? ((Collection<?>) value).size() : -1;
    }

    private static Tolerance ofNumbers(Object value) {
        double[] expected = numbersIn(value);
        if (expected == null) {
            return NONE;
        }
        Class<?> type = value.getClass();
        return (other, all) -> {
            double[] actual = type.isInstance(other) ? numbersIn(other) : null;
            if (actual == null || actual.length != expected.length) {
                return false;
            }
            double delta = ROUNDING_MARGIN * delta(expected, type == Float.class || type == float[].class);
            return IntStream.range(0, expected.length)
                    .allMatch(i ->
                            Double.compare(expected[i], actual[i]) == 0 || Math.abs(expected[i] - actual[i]) <= delta);
        };
    }

    /** Returns the delta of the printed assertion. It must agree with {@code tolerance} in {@code native/emit}. */
    private static double delta(double[] expected, boolean isFloat) {
        double largest = 0;
        for (double number : expected) {
            largest = Double.isFinite(number) ? Math.max(largest, Math.abs(number)) : largest;
        }
        int exponent = largest == 0 ? 0 : (int) Math.floor(Math.log10(largest));
        if (isFloat) {
            return Math.pow(10, exponent - 5);
        }
        return Math.pow(10, Math.abs(exponent) <= 3 ? -9 : exponent - 9);
    }

    /** Copies the numbers, as a later statement may change an array. Any other value gives null. */
    private static double[] numbersIn(Object value) {
        if (value instanceof Float || value instanceof Double) {
            return new double[] {((Number) value).doubleValue()};
        }
        if (value instanceof float[] || value instanceof double[]) {
            return IntStream.range(0, Array.getLength(value))
                    .mapToDouble(i -> Array.getDouble(value, i))
                    .toArray();
        }
        return null;
    }
}
