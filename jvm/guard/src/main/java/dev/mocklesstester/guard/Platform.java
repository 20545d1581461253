package dev.mocklesstester.guard;

import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.util.Arrays;

/**
 * After {@code vary(true)}, user code sees the other kind of line end, and JDK classes with members that a later
 * release might add. A test may use these, as long as it passes either way.
 */
public final class Platform {
    private static volatile boolean varied;

    private Platform() {}

    public static void vary(boolean isVaried) {
        varied = isVaried;
    }

    /** This is called at the end of {@code System.lineSeparator}, which the JDK's own writers and formats call too. */
    public static String lineSeparator(String own) {
        if (!varied || !ThreadRole.isGuarded()) {
            return own;
        }
        return "\n".equals(own) ? "\r\n" : "\n";
    }

    /** Adds made-up members or interfaces to those that user code has listed, in an array of the same type. */
    public static Object[] members(Class<?> type, Object[] members, String call) {
        if (!varied || !mayGrow(type, members, call)) {
            return members;
        }
        Object[] added;
        if (call.endsWith("Methods")) {
            added = (type.isAnnotation() ? LaterAnnotation.class : Later.class).getDeclaredMethods();
        } else if (call.endsWith("Fields")) {
            added = Later.class.getDeclaredFields();
        } else if (call.endsWith("Constructors")) {
            added = Later.class.getDeclaredConstructors();
        } else {
            added = new Object[] {Later.Marker.class};
        }
        Object[] grown = Arrays.copyOf(members, members.length + added.length);
        System.arraycopy(members, 0, grown, added.length, members.length);
        System.arraycopy(added, 0, grown, 0, added.length);
        return grown;
    }

    /** Whether a later JDK could add to this list. The public members of {@code Object} have never changed. */
    private static boolean mayGrow(Class<?> type, Object[] members, String call) {
        if (type.isPrimitive() || type.isArray()) {
            return false;
        }
        if (Callers.isJdk(type)) {
            return type != Object.class || call.equals("getDeclaredMethods");
        }
        for (Object member : members) {
            Class<?> owner = member instanceof Member ? ((Member) member).getDeclaringClass() : Object.class;
            if (owner != Object.class && Callers.isJdk(owner) && !Modifier.isStatic(((Member) member).getModifiers())) {
                return true;
            }
        }
        return false;
    }

    /** Stands for what a later JDK adds. The members are static, so code that calls them on any object works. */
    public static final class Later {
        public static final int ADDED_FIELD = 1;

        public Later(Marker marker) {}

        public static void addedMethod() {}

        public static int addedMethod(Marker marker) {
            return ADDED_FIELD;
        }

        /** Stands for an interface such as {@code Constable} or {@code SequencedCollection}. */
        public interface Marker {}
    }

    /**
     * Stands for what a later JDK adds to an annotation, as Java 9 added {@code since} to {@code Deprecated}. Code that
     * reads annotations may rely on each of their methods having a value and no parameter.
     */
    public static final class LaterAnnotation {
        private LaterAnnotation() {}

        public static String addedElement() {
            return "added";
        }
    }
}
