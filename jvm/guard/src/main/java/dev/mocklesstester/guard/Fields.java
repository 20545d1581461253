package dev.mocklesstester.guard;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/** Finds the fields of user classes, and opens them for reflection. */
final class Fields {
    private static final ClassValue<List<Field>> DECLARED = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            try {
                List<Field> fields = new ArrayList<>();
                for (Field field : type.getDeclaredFields()) {
                    if (field.trySetAccessible()) {
                        fields.add(field);
                    }
                }
                return fields;
            } catch (LinkageError missingDependency) {
                return List.of();
            }
        }
    };

    private Fields() {}

    static boolean isUserClass(Class<?> type) {
        return type != null && type.getClassLoader() != null && !Callers.isJdk(type);
    }

    static List<Field> declaredBy(Class<?> type) {
        return DECLARED.get(type);
    }

    static Field find(Class<?> owner, String name, boolean isStatic) {
        for (Class<?> type = owner; isUserClass(type); type = type.getSuperclass()) {
            for (Field field : declaredBy(type)) {
                if (field.getName().equals(name) && isStatic(field) == isStatic) {
                    return field;
                }
            }
        }
        return null;
    }

    static boolean isStatic(Field field) {
        return Modifier.isStatic(field.getModifiers());
    }

    static Object get(Field field, Object target) {
        try {
            return field.get(target);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException("An opened field is closed: " + field, e);
        }
    }
}
