package dev.mocklesstester.fork.gate.run;

import java.lang.reflect.Field;
import java.lang.reflect.Method;

/** A static field of the JDK, which only {@code Unsafe} can set. */
public final class StaticField {
    final Class<?> type;
    private final Object unsafe;
    private final Object base;
    private final Object offset;
    private final Method put;

    public StaticField(Field field) throws ReflectiveOperationException {
        Class<?> unsafeClass = Class.forName("sun.misc.Unsafe");
        Field instance = unsafeClass.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        unsafe = instance.get(null);
        type = field.getType();
        base = unsafeClass.getMethod("staticFieldBase", Field.class).invoke(unsafe, field);
        offset = unsafeClass.getMethod("staticFieldOffset", Field.class).invoke(unsafe, field);
        if (type.isPrimitive()) {
            String name = type == boolean.class ? "putBoolean" : type == long.class ? "putLong" : "putInt";
            put = unsafeClass.getMethod(name, Object.class, long.class, type);
        } else {
            put = unsafeClass.getMethod("putObject", Object.class, long.class, Object.class);
        }
    }

    public void set(Object value) throws ReflectiveOperationException {
        put.invoke(unsafe, base, offset, value);
    }
}
