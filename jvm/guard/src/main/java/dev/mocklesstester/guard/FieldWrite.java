package dev.mocklesstester.guard;

import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.util.Objects;

/** Remembers a field's value before a write. Two are equal if they name the same field of the same object. */
final class FieldWrite {
    final Field field;
    /** The object that has the field, or null for a static field. */
    final Object target;

    private final Object old;

    private FieldWrite(Field field, Object target) {
        this.field = field;
        this.target = target;
        this.old = Fields.get(field, target);
    }

    /** Returns null for a field that reflection cannot reach. */
    static FieldWrite before(Class<?> owner, Object target, String name) {
        Field field = Fields.find(owner, name, target == null);
        return field == null ? null : new FieldWrite(field, target);
    }

    /** Whether the old value is one that means "not computed yet". */
    boolean wasUnset() {
        if (old instanceof Number && field.getType().isPrimitive()) {
            double number = ((Number) old).doubleValue();
            return number == 0 || number == -1 || number == Integer.MIN_VALUE || Double.isNaN(number);
        }
        return old == null || old instanceof Reference || Boolean.FALSE.equals(old);
    }

    Object current() {
        return Fields.get(field, target);
    }

    boolean hasChanged() {
        return !Contents.same(old, current());
    }

    void undo() throws IllegalAccessException {
        field.set(target, old);
    }

    String name() {
        return field.getDeclaringClass().getName() + "." + field.getName();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof FieldWrite
                && ((FieldWrite) other).target == target
                && ((FieldWrite) other).field.equals(field);
    }

    @Override
    public int hashCode() {
        return Objects.hash(field, System.identityHashCode(target));
    }
}
