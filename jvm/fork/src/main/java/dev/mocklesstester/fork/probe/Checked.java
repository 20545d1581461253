package dev.mocklesstester.fork.probe;

import dev.mocklesstester.fork.snapshot.StateHash;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * What woven code asks and tells while {@code check} runs a test: whether the method under test is emptied, whether it
 * does anything, and whether an assertion is reached.
 */
public final class Checked {
    /** This is the capacity that the JDK gives a hash table if it is told none. */
    public static final int USUAL_CAPACITY = 16;

    /** Only this many calls are watched, since each costs two walks of its objects. */
    private static final int MOST_CALLS = 200;

    public static volatile int hashCapacity = USUAL_CAPACITY;
    public static volatile boolean hasAsserted;
    public static volatile boolean hasEntered;

    /** Whether a watched method has returned more than null, zero or false, or has changed an object of its call. */
    public static volatile boolean hasHadEffect;

    /** Whether a watched method has returned a text, collection or the like that is not empty. */
    public static volatile boolean hasGivenContent;

    /** Whether an emptied method returns an empty text, collection or the like in place of null. */
    public static volatile boolean returnsEmpty;

    /** Whether each assertion of a library fails, which shows if a failure would reach the test framework. */
    public static volatile boolean failsAssertions;

    private static final Map<String, Supplier<Object>> EMPTY = new HashMap<>();

    static {
        EMPTY.put("java/lang/String", String::new);
        EMPTY.put("java/lang/Iterable", ArrayList::new);
        EMPTY.put("java/util/Collection", ArrayList::new);
        EMPTY.put("java/util/List", ArrayList::new);
        EMPTY.put("java/util/Set", HashSet::new);
        EMPTY.put("java/util/Map", HashMap::new);
        EMPTY.put("java/util/Optional", Optional::empty);
        EMPTY.put("java/util/Iterator", Collections::emptyIterator);
        EMPTY.put("java/util/stream/Stream", Stream::empty);
        EMPTY.put("java/util/stream/IntStream", IntStream::empty);
        EMPTY.put("java/util/stream/LongStream", LongStream::empty);
        EMPTY.put("java/util/stream/DoubleStream", DoubleStream::empty);
        EMPTY.put("[Ljava/lang/String;", () -> new String[0]);
        EMPTY.put("[B", () -> new byte[0]);
        EMPTY.put("[I", () -> new int[0]);
    }

    private static volatile Set<String> chosen = Set.of();
    private static volatile boolean empties;

    private static List<Object> objects;
    private static long hashBefore;
    private static int calls;
    private static boolean isHashing;

    private Checked() {}

    /** Starts a run in which these methods, named as {@code a/B#c()V}, are emptied or else watched. */
    public static synchronized void begin(Set<String> methods, boolean areEmptied) {
        chosen = methods;
        empties = areEmptied;
        hasAsserted = false;
        hasEntered = false;
        hasHadEffect = false;
        hasGivenContent = false;
        returnsEmpty = false;
        failsAssertions = false;
        objects = null;
        calls = 0;
    }

    public static int hashCapacity() {
        return hashCapacity;
    }

    public static void asserts() {
        if (!failsAssertions) {
            hasAsserted = true;
        }
    }

    public static void assertsInLibrary() {
        hasAsserted = true;
        if (failsAssertions) {
            throw new AssertionError("MocklessTester fails this assertion, to see whether the test fails");
        }
    }

    /** Takes the internal name of a type. */
    public static boolean canBeEmpty(String type) {
        return EMPTY.containsKey(type);
    }

    public static Object nothing(String type) {
        return returnsEmpty ? EMPTY.get(type).get() : null;
    }

    public static boolean isChosen(String method) {
        Set<String> methods = chosen;
        return !methods.isEmpty() && methods.contains(method);
    }

    /** Returns whether the method is to return at once. */
    public static synchronized boolean enter(Object receiver, Object[] arguments) {
        hasEntered = true;
        if (!empties && !isHashing && !hasHadEffect && calls++ < MOST_CALLS) {
            // An outer call, or one that threw, may have changed its objects by now.
            compare();
            objects = new ArrayList<>(Arrays.asList(arguments));
            objects.add(receiver);
            hashBefore = hash();
        }
        return empties;
    }

    public static void leave(Object result, String method) {
        if (!isChosen(method)) {
            return;
        }
        synchronized (Checked.class) {
            if (!isHashing) {
                hasHadEffect |= !isDefault(result);
                hasGivenContent |= hasContent(result);
                compare();
            }
        }
    }

    private static void compare() {
        hasHadEffect |= objects != null && hash() != hashBefore;
        objects = null;
    }

    /** A view of the JDK's may call the watched method while it is read. */
    private static long hash() {
        isHashing = true;
        try {
            return StateHash.ofState(objects);
        } finally {
            isHashing = false;
        }
    }

    /** A stream or an iterator would be used up by a look, and the project's own collection would run its code. */
    private static boolean hasContent(Object value) {
        if (value == null) {
            return false;
        }
        if (value.getClass().isArray()) {
            return Array.getLength(value) > 0;
        }
        if (value.getClass().getClassLoader() != null) {
            return false;
        }
        isHashing = true;
        try {
            return value instanceof String && !((String) value).isEmpty()
                    || value instanceof Collection && !((Collection<?>) value).isEmpty()
                    || value instanceof Map && !((Map<?, ?>) value).isEmpty()
                    || value instanceof Optional && ((Optional<?>) value).isPresent();
        } finally {
            isHashing = false;
        }
    }

    private static boolean isDefault(Object value) {
        boolean isPlainNumber = value instanceof Number && value.getClass().getClassLoader() == null;
        return value == null
                || Boolean.FALSE.equals(value)
                || Character.valueOf('\0').equals(value)
                || isPlainNumber && ((Number) value).doubleValue() == 0;
    }
}
