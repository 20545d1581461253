package dev.mocklesstester.guard;

import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;

/** Copies, compares and restores what no field hook sees: arrays, and the JDK's collections and atomics. */
final class Contents {
    private static final Object[] NOTHING = {};
    private static final Set<String> READERS = Set.of("size", "entrySet", "iterator", "toArray");
    private static final Set<Class<?>> ATOMICS = Set.of(
            AtomicBoolean.class,
            AtomicInteger.class,
            AtomicLong.class,
            AtomicReference.class,
            LongAdder.class,
            BitSet.class);

    private static final ClassValue<Boolean> IS_CONTAINER = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            boolean isCollection = Map.class.isAssignableFrom(type) || Collection.class.isAssignableFrom(type);
            return type.isArray() || ATOMICS.contains(type) || isCollection && isPlainlyMutable(type);
        }
    };

    private Contents() {}

    static boolean isContainer(Object value) {
        return value != null && IS_CONTAINER.get(value.getClass());
    }

    /** Whether a value is a JDK collection or map. An unmodifiable one counts, since its elements can change. */
    static boolean isJdkCollection(Object value) {
        return (value instanceof Map || value instanceof Collection)
                && !(value instanceof WeakHashMap)
                && !Fields.isUserClass(value.getClass());
    }

    /** Whether a collection can change, and be read without running user code. Weak maps change by themselves. */
    private static boolean isPlainlyMutable(Class<?> type) {
        for (Class<?> user = type; Fields.isUserClass(user); user = user.getSuperclass()) {
            if (overridesReading(user)) {
                return false;
            }
        }
        String name = type.getName();
        return !WeakHashMap.class.isAssignableFrom(type)
                && !name.startsWith("java.util.ImmutableCollections")
                && !name.startsWith("java.util.Collections$Unmodifiable")
                && !name.startsWith("java.util.Collections$Empty")
                && !name.startsWith("java.util.Collections$Singleton");
    }

    private static boolean overridesReading(Class<?> type) {
        try {
            for (Method method : type.getDeclaredMethods()) {
                if (READERS.contains(method.getName())) {
                    return true;
                }
            }
            return false;
        } catch (LinkageError missingDependency) {
            return true;
        }
    }

    static int size(Object container) {
        if (container instanceof Map) {
            return ((Map<?, ?>) container).size();
        }
        if (container instanceof Collection) {
            return ((Collection<?>) container).size();
        }
        return container.getClass().isArray() ? Array.getLength(container) : 1;
    }

    /** Returns the references that an object holds as a container, if it is one. */
    static Object[] elements(Object object) {
        if (object instanceof Object[]) {
            return (Object[]) object;
        }
        try {
            boolean holdsReferences = !object.getClass().isArray() && (isContainer(object) || isJdkCollection(object));
            return holdsReferences ? (Object[]) copy(object) : NOTHING;
        } catch (RuntimeException unreadable) {
            return NOTHING;
        }
    }

    /** Copies an array to one of the same type, a map to its keys and values in turn, and all else to its elements. */
    static Object copy(Object container) {
        if (container instanceof Map) {
            List<Object> flat = new ArrayList<>();
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) container).entrySet()) {
                flat.add(entry.getKey());
                flat.add(entry.getValue());
            }
            return flat.toArray();
        }
        if (container instanceof Collection) {
            return ((Collection<?>) container).toArray();
        }
        if (container.getClass().isArray()) {
            int length = Array.getLength(container);
            Object copy = Array.newInstance(container.getClass().getComponentType(), length);
            System.arraycopy(container, 0, copy, 0, length);
            return copy;
        }
        return new Object[] {valueOf(container)};
    }

    private static Object valueOf(Object atomic) {
        if (atomic instanceof Number) {
            return ((Number) atomic).longValue();
        }
        if (atomic instanceof AtomicBoolean) {
            return ((AtomicBoolean) atomic).get();
        }
        return atomic instanceof BitSet ? ((BitSet) atomic).clone() : ((AtomicReference<?>) atomic).get();
    }

    static boolean matches(Object container, Object copy) {
        if (!(copy instanceof Object[])) {
            return Objects.deepEquals(container, copy);
        }
        Object[] before = (Object[]) copy;
        Object[] now = container instanceof Object[] ? (Object[]) container : (Object[]) copy(container);
        if (before.length != now.length) {
            return false;
        }
        for (int i = 0; i < now.length; i++) {
            if (!same(before[i], now[i])) {
                // Reading an access-ordered map, or growing and shrinking a table, changes only the order.
                return (container instanceof Map || container instanceof Set)
                        && sameInAnyOrder(before, now, container instanceof Map ? 2 : 1);
            }
        }
        return true;
    }

    private static boolean sameInAnyOrder(Object[] before, Object[] now, int stride) {
        Map<Object, Object> values = new IdentityHashMap<>();
        for (int i = 0; i < before.length; i += stride) {
            values.put(before[i], before[i + stride - 1]);
        }
        for (int i = 0; i < now.length; i += stride) {
            if (!values.containsKey(now[i]) || !same(values.get(now[i]), now[i + stride - 1])) {
                return false;
            }
        }
        return true;
    }

    /** Compares the JDK's plain values by equality and the rest by identity, so no user's {@code equals} runs. */
    static boolean same(Object a, Object b) {
        if (a == b || a == null) {
            return a == b;
        }
        boolean isValue = a instanceof String
                || a instanceof Boolean
                || a instanceof Character
                || (a instanceof Number || a instanceof BitSet) && !Fields.isUserClass(a.getClass());
        return isValue && a.equals(b);
    }

    @SuppressWarnings("unchecked") // It puts back what the container held.
    static void restore(Object container, Object copy) {
        if (container.getClass().isArray()) {
            System.arraycopy(copy, 0, container, 0, Array.getLength(copy));
            return;
        }
        Object[] old = (Object[]) copy;
        if (container instanceof Map) {
            Map<Object, Object> map = (Map<Object, Object>) container;
            map.clear();
            for (int i = 0; i < old.length; i += 2) {
                map.put(old[i], old[i + 1]);
            }
        } else if (container instanceof List && size(container) == old.length) {
            Collections.copy((List<Object>) container, Arrays.asList(old));
        } else if (container instanceof Collection) {
            ((Collection<?>) container).clear();
            Collections.addAll((Collection<Object>) container, old);
        } else if (container instanceof AtomicReference) {
            ((AtomicReference<Object>) container).set(old[0]);
        } else {
            restoreValue(container, old[0]);
        }
    }

    private static void restoreValue(Object atomic, Object old) {
        if (atomic instanceof AtomicBoolean) {
            ((AtomicBoolean) atomic).set((Boolean) old);
        } else if (atomic instanceof AtomicInteger) {
            ((AtomicInteger) atomic).set(((Long) old).intValue());
        } else if (atomic instanceof AtomicLong) {
            ((AtomicLong) atomic).set((Long) old);
        } else if (atomic instanceof LongAdder) {
            ((LongAdder) atomic).reset();
            ((LongAdder) atomic).add((Long) old);
        } else {
            ((BitSet) atomic).clear();
            ((BitSet) atomic).or((BitSet) old);
        }
    }
}
