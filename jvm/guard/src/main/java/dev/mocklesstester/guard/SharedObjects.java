package dev.mocklesstester.guard;

import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Type;

/**
 * Knows the objects that all tests share: those that static fields held after initialisation, eager or lazy, and all
 * that those hold, apart from caches.
 */
final class SharedObjects {
    private static final int SLOTS = 1 << 15;
    private static final int MAX_PER_FIELD = 20_000;

    /** Says for each {@link #slot} whether a shared object has such a field, so other writes need no look-up. */
    static final boolean[] WATCHED = new boolean[SLOTS];

    /** Maps each object to the static field through which it was first reached. */
    private Map<Object, Field> roots = new IdentityHashMap<>();

    /** Lists for each thread-local the objects that were first reached through its value. */
    private final Map<ThreadLocal<?>, List<Object>> heldByLocals = new IdentityHashMap<>();

    private final List<FieldWrite> lazyWrites = new ArrayList<>();
    private volatile boolean unsettled;

    static int slot(String fieldName, String descriptor) {
        return (fieldName.hashCode() * 31 + descriptor.hashCode()) & (SLOTS - 1);
    }

    boolean contains(Object object) {
        return roots.containsKey(object);
    }

    boolean haveSameRoot(Object one, Object other) {
        return roots.get(one) == roots.get(other);
    }

    String rootName(Object object) {
        Field root = roots.get(object);
        return root == null ? "a static field" : root.getDeclaringClass().getName() + "." + root.getName();
    }

    void addStaticsOf(Class<?> type) {
        for (Field field : Fields.declaredBy(type)) {
            if (Fields.isStatic(field) && isFollowed(field)) {
                add(Fields.get(field, null), field);
            }
        }
    }

    /** Notes a lazily set field. Its value is shared only at {@link #settle}, as it may still be being filled in. */
    void addLater(FieldWrite lazyWrite) {
        if (isFollowed(lazyWrite.field)) {
            lazyWrites.add(lazyWrite);
            unsettled = true;
        }
    }

    void addHeldBy(ThreadLocal<?> local, Object value) {
        List<Object> added = add(value, roots.get(local));
        heldByLocals.computeIfAbsent(local, first -> new ArrayList<>()).addAll(added);
    }

    /**
     * Stops sharing what a thread-local held, and returns it. That includes the objects behind its value, since Spring
     * Security keeps a supplier of its context there.
     */
    List<Object> removeHeldBy(ThreadLocal<?> local) {
        List<Object> held = heldByLocals.remove(local);
        if (held == null) {
            return List.of();
        }
        held.forEach(roots::remove);
        return held;
    }

    boolean isUnsettled() {
        return unsettled;
    }

    void settle() {
        unsettled = false;
        while (!lazyWrites.isEmpty()) {
            FieldWrite write = lazyWrites.remove(lazyWrites.size() - 1);
            add(write.current(), roots.getOrDefault(write.target, write.field));
        }
    }

    void forget(ClassLoader loader) {
        Map<Object, Field> kept = new IdentityHashMap<>();
        for (Map.Entry<Object, Field> entry : roots.entrySet()) {
            if (entry.getValue().getDeclaringClass().getClassLoader() != loader) {
                kept.put(entry.getKey(), entry.getValue());
            }
        }
        roots = kept;
        heldByLocals.keySet().removeIf(local -> !kept.containsKey(local));
        lazyWrites.clear();
    }

    /** Returns the objects that were not shared before. */
    private List<Object> add(Object value, Field root) {
        List<Object> added = new ArrayList<>();
        Deque<Object> pending = new ArrayDeque<>();
        offer(value, pending);
        for (int count = 0; count < MAX_PER_FIELD && !pending.isEmpty(); count++) {
            Object object = pending.remove();
            if (roots.putIfAbsent(object, root) == null) {
                added.add(object);
                for (Object element : Contents.elements(object)) {
                    offer(element, pending);
                }
                offerFields(object, pending);
            }
        }
        return added;
    }

    private void offerFields(Object object, Deque<Object> pending) {
        for (Class<?> type = object.getClass(); Fields.isUserClass(type); type = type.getSuperclass()) {
            for (Field field : Fields.declaredBy(type)) {
                if (!Fields.isStatic(field)) {
                    WATCHED[slot(field.getName(), Type.getDescriptor(field.getType()))] = true;
                    if (isFollowed(field) && !holdsCache(field)) {
                        offer(Fields.get(field, object), pending);
                    }
                }
            }
        }
    }

    private void offer(Object object, Deque<Object> pending) {
        if (object == null || object instanceof String || object instanceof ClassLoader) {
            return;
        }
        Class<?> type = object.getClass();
        if (object instanceof ThreadLocal) {
            pending.add(object);
            return;
        }
        boolean isTracked = Fields.isUserClass(type) && !type.isArray()
                ? !Names.isInfrastructure(Type.getInternalName(type))
                : Contents.isContainer(object) || Contents.isJdkCollection(object);
        if (isTracked && !roots.containsKey(object)) {
            pending.add(object);
        }
    }

    private static boolean holdsCache(Field field) {
        String type = field.getType().getName();
        return Names.isCache(field.getName()) || Names.isCache(type.substring(type.lastIndexOf('.') + 1));
    }

    private static boolean isFollowed(Field field) {
        Class<?> type = field.getType();
        if (type.isPrimitive() || type == String.class || Names.isGenerated(field.getName())) {
            return false;
        }
        // A JDK collection that is called a cache is followed, since a public method may put anything into it.
        return !Names.isCache(field.getName())
                || !Fields.isUserClass(type) && !ThreadLocal.class.isAssignableFrom(type);
    }
}
