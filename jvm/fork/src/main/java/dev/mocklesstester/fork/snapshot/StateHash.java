package dev.mocklesstester.fork.snapshot;

import java.io.ByteArrayOutputStream;
import java.io.CharArrayWriter;
import java.io.StringWriter;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Hashes objects so that two versions of a program can be compared across JVMs. It only steers the search: a
 * difference is reported once a public read shows it. Call it under the guard, since a JDK view may run user code.
 */
public final class StateHash {
    private static final int MOST_OBJECTS = 400;
    private static final int MOST_ELEMENTS = 256;
    private static final int DEEPEST = 10;

    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>();
            for (Class<?> level = type; level != null && !isOfJdk(level); level = level.getSuperclass()) {
                for (Field field : level.getDeclaredFields()) {
                    if (!Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
                        fields.add(field);
                    }
                }
            }
            return fields;
        }
    };

    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final boolean readsFields;

    private StateHash(boolean readsFields) {
        this.readsFields = readsFields;
    }

    /** Hashes what a caller sees without calling anything: plain values, and the JDK's containers of them. */
    public static long ofResults(List<Object> values) {
        return new StateHash(false).ofAll(values);
    }

    /** Also hashes the fields of the user's objects, private ones too. */
    public static long ofState(List<Object> values) {
        return new StateHash(true).ofAll(values);
    }

    private long ofAll(List<Object> values) {
        long hash = 0;
        for (int i = values.size() - 1; i >= 0; i--) {
            try {
                hash = mix(hash + of(values.get(i), 0));
            } catch (IllegalAccessException | RuntimeException | Error unreadable) {
                hash = mix(hash + 1);
            }
        }
        return hash;
    }

    /** Null, zero and false give 0, so a new field that is not in use leaves the hash of its object alone. */
    private long of(Object value, int depth) throws IllegalAccessException {
        if (value == null) {
            return 0;
        }
        if (value instanceof Boolean) {
            return (Boolean) value ? 1 : 0;
        }
        if (value instanceof Enum) {
            return ((Enum<?>) value).name().hashCode();
        }
        Class<?> type = value.getClass();
        if (value instanceof String) {
            return Identities.firstIn((String) value) < 0 ? value.hashCode() + 1L : 1;
        }
        if (value instanceof Character || value instanceof Number && isOfJdk(type)) {
            return value instanceof Character ? (Character) value : ofNumber((Number) value);
        }
        if (depth > DEEPEST || seen.size() > MOST_OBJECTS || !seen.add(value)) {
            return 1;
        }
        if (type.isArray()) {
            return ofArray(value, depth);
        }
        return isOfJdk(type) ? ofJdkObject(value, depth) : ofFields(value, depth);
    }

    private static long ofNumber(Number number) {
        return Double.doubleToLongBits(number.doubleValue()) * 31 + number.longValue();
    }

    /** Neither the names nor the order of the fields count, since a refactoring changes those. */
    private long ofFields(Object value, int depth) throws IllegalAccessException {
        long hash = 1;
        if (readsFields) {
            for (Field field : FIELDS.get(value.getClass())) {
                hash += mix(of(field.get(value), depth + 1));
            }
        }
        return hash;
    }

    private long ofArray(Object array, int depth) throws IllegalAccessException {
        int length = Array.getLength(array);
        int read = Math.min(length, MOST_ELEMENTS);
        if (array instanceof byte[]) {
            return length + 31L * Arrays.hashCode(Arrays.copyOf((byte[]) array, read));
        }
        if (array instanceof char[]) {
            return length + 31L * Arrays.hashCode(Arrays.copyOf((char[]) array, read));
        }
        long hash = length + 1L;
        for (int i = 0; i < read; i++) {
            hash = hash * 31 + of(Array.get(array, i), depth + 1);
        }
        return hash;
    }

    private long ofJdkObject(Object value, int depth) throws IllegalAccessException {
        if (value instanceof Map) {
            return ofItems(((Map<?, ?>) value).entrySet(), false, depth);
        }
        if (value instanceof Collection) {
            return ofItems((Collection<?>) value, !(value instanceof Set), depth);
        }
        if (value instanceof Map.Entry) {
            Map.Entry<?, ?> entry = (Map.Entry<?, ?>) value;
            return of(entry.getKey(), depth) * 31 + of(entry.getValue(), depth);
        }
        if (value instanceof Optional) {
            return 1 + of(((Optional<?>) value).orElse(null), depth);
        }
        if (value instanceof ByteArrayOutputStream) {
            return Arrays.hashCode(((ByteArrayOutputStream) value).toByteArray());
        }
        if (value instanceof CharSequence || value instanceof StringWriter || value instanceof CharArrayWriter) {
            return of(value.toString(), depth);
        }
        List<Object> recipe = JdkValues.recipeOf(value);
        return recipe == null ? 1 : recipe.toString().hashCode();
    }

    private long ofItems(Collection<?> items, boolean isOrdered, int depth) throws IllegalAccessException {
        long hash = items.size() + 1L;
        int left = MOST_ELEMENTS;
        for (Object item : items) {
            if (left-- == 0) {
                break;
            }
            hash = (isOrdered ? hash * 31 : hash) + mix(of(item, depth + 1));
        }
        return hash;
    }

    private static long mix(long value) {
        long product = value * 0x9e3779b97f4a7c15L;
        return product ^ product >>> 29;
    }

    private static boolean isOfJdk(Class<?> type) {
        return type.getClassLoader() == null || type.getClassLoader() == ClassLoader.getPlatformClassLoader();
    }
}
