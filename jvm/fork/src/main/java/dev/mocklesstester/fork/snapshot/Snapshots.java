package dev.mocklesstester.fork.snapshot;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.function.IntFunction;

/** Takes the {@link Snapshot} of a value, for the search, for {@code refresh} and to repair a model's test. */
public final class Snapshots {
    private static final int ASSERTED_START = 60;
    private static final int MOST_BYTES = 64;

    private final String testPackage;
    private final int longestText;
    private final boolean isForRepairs;

    final int mostElements;

    private Snapshots(String testPackage, int longestText, int mostElements, boolean isForRepairs) {
        this.testPackage = testPackage;
        this.longestText = longestText;
        this.mostElements = mostElements;
        this.isForRepairs = isForRepairs;
    }

    /** A new test spells out only short values. Reading a user's own list would run code that the test does not. */
    public static Snapshots forNewTests(String testPackage) {
        return new Snapshots(testPackage, 1200, 12, false);
    }

    /** An assertion that exists already should keep its form when its value grows, so these limits are wider. */
    public static Snapshots forRepairs(String testPackage) {
        return new Snapshots(testPackage, 2400, 40, true);
    }

    /** Takes the snapshot of {@code results[statement]}, noting if an earlier result is the same object. */
    public Snapshot of(Object[] results, int statement) {
        Object value = results[statement];
        if (isLiteral(value) || isShortBuffer(value)) {
            return new Snapshot("literal", new Object[] {value});
        }
        if (value instanceof Enum && isAccessible(((Enum<?>) value).getDeclaringClass())) {
            Enum<?> constant = (Enum<?>) value;
            return new Snapshot("enum", constant.getDeclaringClass().getName(), constant.name());
        }
        if (value.getClass().isArray()) {
            int length = Array.getLength(value);
            Snapshot elements = ofElements("array", length, i -> Array.get(value, i));
            if (elements == null && value instanceof Object[]) {
                elements = ofContents(results, statement);
            }
            return elements != null ? elements : new Snapshot("arrayLength", length);
        }
        Snapshot content = value instanceof String ? ofLongText((String) value) : ofContainer(results, statement);
        return content != null ? content : ofObject(results, statement);
    }

    public Snapshot ofException(Throwable thrown) {
        String message = thrown.getMessage();
        boolean isShort = message != null && message.length() <= longestText;
        return new Snapshot("thrown", thrown.getClass().getName(), isShort ? message : null);
    }

    /** Returns null unless the result is a short container or one of the JDK's values. */
    private Snapshot ofContainer(Object[] results, int statement) {
        Object value = results[statement];
        if (!mayRead(value)) {
            return null;
        }
        if (value instanceof List) {
            try {
                List<?> list = (List<?>) value;
                Snapshot elements = ofElements("list", list.size(), list::get);
                if (elements != null) {
                    return elements;
                }
            } catch (RuntimeException staleView) {
                // A sublist throws once the list behind it has changed.
                return null;
            }
        }
        return ofContents(results, statement);
    }

    private Snapshot ofContents(Object[] results, int statement) {
        Contents contents = new Contents(this, results, statement);
        List<Object> tree;
        try {
            tree = contents.describe();
        } catch (RuntimeException staleView) {
            return null;
        }
        // A repair has no use for a part of the content, since it does not go on to read the elements.
        if (tree == null || isForRepairs && contents.hasOpaque) {
            return null;
        }
        Snapshot snapshot = new Snapshot("value", tree.toArray());
        snapshot.variables = contents.variables;
        return snapshot;
    }

    boolean mayRead(Object container) {
        return isForRepairs || container.getClass().getClassLoader() == null;
    }

    /** Returns null if there are too many elements, or one of them is no null, primitive or short string. */
    private Snapshot ofElements(String kind, int length, IntFunction<Object> element) {
        if (length > mostElements) {
            return null;
        }
        Object[] elements = new Object[length];
        for (int i = 0; i < length; i++) {
            elements[i] = element.apply(i);
            if (elements[i] instanceof Class || !isLiteral(elements[i])) {
                return null;
            }
        }
        return new Snapshot(kind, elements);
    }

    /** Keeps a text's length and start. An identity hash varies, so the start ends before one and the length is 0. */
    private static Snapshot ofLongText(String text) {
        int identity = Identities.firstIn(text);
        if (identity < 0) {
            return new Snapshot("longText", text.length(), text.substring(0, ASSERTED_START));
        }
        return identity == 0
                ? null
                : new Snapshot("longText", 0, text.substring(0, Math.min(ASSERTED_START, identity)));
    }

    private Snapshot ofObject(Object[] results, int statement) {
        Field constant = isForRepairs ? null : Constants.holding(results[statement]);
        if (constant != null && isAccessible(constant.getDeclaringClass())) {
            return new Snapshot("value", "enum", 2, constant.getDeclaringClass().getName(), constant.getName());
        }
        int firstHolder = 0;
        while (results[firstHolder] != results[statement]) {
            firstHolder++;
        }
        Class<?> type = results[statement].getClass();
        // A test should not depend on which of its classes the JDK hands out.
        boolean isNamed = type.getClassLoader() != null && isAccessible(type);
        return new Snapshot("object", firstHolder < statement ? firstHolder : null, isNamed ? type.getName() : null);
    }

    boolean isLiteral(Object value) {
        if (value instanceof String) {
            String text = (String) value;
            return text.length() <= longestText && Identities.firstIn(text) < 0;
        }
        return value == null
                || value instanceof Boolean
                || value instanceof Integer
                || value instanceof Long
                || value instanceof Character
                || value instanceof Byte
                || value instanceof Short
                || value instanceof Float
                || value instanceof Double
                || value instanceof Class && isAccessible((Class<?>) value);
    }

    private boolean isShortBuffer(Object value) {
        return value instanceof byte[] && ((byte[]) value).length <= MOST_BYTES
                || value instanceof char[] && ((char[]) value).length <= longestText;
    }

    /** Whether a test in {@link #testPackage} can write the name of a class. */
    public boolean isAccessible(Class<?> type) {
        if (type.isArray()) {
            return isAccessible(type.getComponentType());
        }
        if (type.isSynthetic() || Proxy.isProxyClass(type) || type.getCanonicalName() == null) {
            return false;
        }
        for (Class<?> level = type; level != null; level = level.getEnclosingClass()) {
            int flags = level.getModifiers();
            if (Modifier.isPrivate(flags)
                    || !(Modifier.isPublic(flags) || level.getPackageName().equals(testPackage))) {
                return false;
            }
        }
        return type.getModule().isExported(type.getPackageName());
    }
}
