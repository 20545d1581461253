package signatures;

import java.util.Collection;
import java.util.List;

/** Each overload gives its own result, so a call that javac binds to another one fails its assertion. */
public class Overloads {
    private final int made;

    public Overloads(Object value) {
        made = 1;
    }

    public Overloads(String value) {
        made = 2;
    }

    public Overloads(int... values) {
        made = 3;
    }

    public int made() {
        return made;
    }

    public int of(Object value) {
        return value == null ? 10 : value instanceof String ? 11 : value instanceof Integer ? 12 : 13;
    }

    public int of(String value) {
        return value == null ? 20 : 21;
    }

    public int of(CharSequence value) {
        return value instanceof String ? 30 : 31;
    }

    public int of(Integer value) {
        return value == null ? 40 : 41;
    }

    public int of(long value) {
        return 50;
    }

    public int of(char value) {
        return 60;
    }

    public int of(byte value) {
        return value < 0 ? 70 : 71;
    }

    public int of(Short value) {
        return value < 0 ? 80 : 81;
    }

    public int of(float value) {
        return value != value ? 90 : 91;
    }

    public int of(char[] value) {
        return value == null ? 100 : 101;
    }

    public int of(Collection<String> value) {
        return value instanceof List ? 110 : 111;
    }

    public int of(List<String> value) {
        return 120;
    }

    public static int many(Object... values) {
        return values == null ? 1 : values.length == 1 && values[0] == null ? 2 : values instanceof String[] ? 3 : 4;
    }

    public static int many(String first, String... rest) {
        return rest == null ? 5 : rest.length == 0 ? 6 : rest.length == 1 ? 7 : 8;
    }

    public static int many(String only) {
        return 9;
    }

    public static int arrays(int[]... rows) {
        return rows.length == 1 && rows[0] == null ? 1 : rows.length > 1 ? rows[1].length : 0;
    }

    @SafeVarargs
    public static <T> int generic(T... values) {
        return values.length == 1 && values[0] instanceof int[] ? 1 : values.length > 1 ? 2 : 3;
    }

    public static <T> int pick(T value) {
        return value instanceof Number ? 1 : 2;
    }

    public static <T extends Number> int pick(T value) {
        return 3;
    }

    public static Object boxed(int kind) {
        Object[] values = {1, 1L, (short) 1, (byte) 1, 'c', 1f, -0.0, true, new int[] {1}, new String[] {"a"}};
        if (kind == 1) return values[1];
        if (kind == 2) return values[2];
        if (kind == 4) return values[4];
        if (kind == 6) return values[6];
        if (kind == 7) return values[7];
        if (kind == 8) return values[8];
        return values[9];
    }

    public static Long wrapped(Character letter) {
        return letter == '\'' ? null : Long.valueOf(letter);
    }

    public static int identical(Integer a, Integer b, String c, String d) {
        return a != null && a > 200 && a == b ? 1 : c != null && c == d ? 2 : 3;
    }
}
