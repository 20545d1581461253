package dev.mocklesstester.fork.mutant;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A fixture where every difference that a mutant makes shows in the outcome. */
final class Exposed {
    private Exposed() {}

    static int math(byte operator, int a, int b) {
        switch (operator) {
            case 0:
                return a + b;
            case 1:
                return a - b;
            case 2:
                return a * b;
            case 3:
                return a / b;
            case 4:
                return a % b;
            case 5:
                return a & b;
            case 6:
                return a | b;
            case 7:
                return a ^ b;
            case 8:
                return a << b;
            case 9:
                return a >> b;
            case 10:
                return a >>> b;
            default:
                return -a;
        }
    }

    static long math(byte operator, long a, long b) {
        switch (operator) {
            case 0:
                return a + b;
            case 1:
                return a - b;
            case 2:
                return a * b;
            case 3:
                return a / b;
            case 4:
                return a % b;
            case 5:
                return a & b;
            case 6:
                return a | b;
            case 7:
                return a ^ b;
            case 8:
                return a << (int) b;
            case 9:
                return a >> (int) b;
            case 10:
                return a >>> (int) b;
            default:
                return -a;
        }
    }

    static float math(byte operator, float a, float b) {
        switch (operator) {
            case 0:
                return a + b;
            case 1:
                return a - b;
            case 2:
                return a * b;
            case 3:
                return a / b;
            case 4:
                return a % b;
            default:
                return -a;
        }
    }

    static double math(byte operator, double a, double b) {
        switch (operator) {
            case 0:
                return a + b;
            case 1:
                return a - b;
            case 2:
                return a * b;
            case 3:
                return a / b;
            case 4:
                return a % b;
            default:
                return -a;
        }
    }

    static boolean compare(byte operator, int a, int b) {
        switch (operator) {
            case 0:
                return a == b;
            case 1:
                return a != b;
            case 2:
                return a < b;
            case 3:
                return a <= b;
            case 4:
                return a > b;
            case 5:
                return a >= b;
            case 6:
                return a == 0;
            case 7:
                return a != 0;
            case 8:
                return a < 0;
            case 9:
                return a <= 0;
            case 10:
                return a > 0;
            default:
                return a >= 0;
        }
    }

    static boolean compare(byte operator, double a, double b) {
        switch (operator) {
            case 0:
                return a == b;
            case 1:
                return a != b;
            case 2:
                return a < b;
            case 3:
                return a <= b;
            case 4:
                return a > b;
            default:
                return a >= b;
        }
    }

    static boolean compare(byte operator, Object a, Object b) {
        switch (operator) {
            case 0:
                return a == b;
            case 1:
                return a != b;
            case 2:
                return a == null;
            default:
                return a != null;
        }
    }

    static int increment(int a) {
        a += 3;
        return a;
    }

    static int incrementByLowestStep(int a) {
        a += Short.MIN_VALUE;
        return a;
    }

    static void call(StringBuilder trace) {
        trace.setLength(1);
    }

    static byte echo(byte value) {
        return value;
    }

    static short echo(short value) {
        return value;
    }

    static char echo(char value) {
        return value;
    }

    static Object echo(Object value) {
        return value;
    }

    static Boolean echo(Boolean value) {
        return value;
    }

    static String echo(String value) {
        return value;
    }

    static Integer echo(Integer value) {
        return value;
    }

    static Short echo(Short value) {
        return value;
    }

    static Character echo(Character value) {
        return value;
    }

    static Long echo(Long value) {
        return value;
    }

    static Float echo(Float value) {
        return value;
    }

    static Double echo(Double value) {
        return value;
    }

    static Optional<?> echo(Optional<?> value) {
        return value;
    }

    static Iterable<?> echo(Iterable<?> value) {
        return value;
    }

    static Collection<?> echo(Collection<?> value) {
        return value;
    }

    static List<?> echo(List<?> value) {
        return value;
    }

    static Set<?> echo(Set<?> value) {
        return value;
    }

    static Map<?, ?> echo(Map<?, ?> value) {
        return value;
    }

    static Stream<?> stream(int value) {
        return Stream.of(value);
    }
}
