package dev.mocklesstester.fork.snapshot;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Finds the public constant that holds an object, such as {@code Money.ZERO}, by which a test can name it. */
final class Constants {
    private static final ClassValue<List<Field>> CANDIDATES = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            return candidatesFor(type);
        }
    };

    private Constants() {}

    /** Returns null if neither the object's class nor a superclass has such a constant. */
    static Field holding(Object value) {
        for (Field field : CANDIDATES.get(value.getClass())) {
            try {
                if (field.get(null) == value) {
                    return field;
                }
            } catch (IllegalAccessException inClassThatIsNotPublic) {
                return null;
            }
        }
        return null;
    }

    /** Interfaces are left out, since reading a field of one could run its initialiser. */
    private static List<Field> candidatesFor(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        try {
            for (Class<?> level = type; level.getClassLoader() != null; level = level.getSuperclass()) {
                for (Field field : level.getDeclaredFields()) {
                    int flags = field.getModifiers();
                    boolean isConstant =
                            Modifier.isPublic(flags) && Modifier.isStatic(flags) && Modifier.isFinal(flags);
                    if (isConstant
                            && field.getType().isAssignableFrom(type)
                            && !field.isAnnotationPresent(Deprecated.class)) {
                        fields.add(field);
                    }
                }
            }
        } catch (LinkageError missingType) {
            return List.of();
        }
        fields.sort(Comparator.comparing(Field::getName));
        return fields;
    }
}
