package dev.mocklesstester.fork.probe;

import dev.mocklesstester.fork.snapshot.StateHash;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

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
        objects = null;
        calls = 0;
    }

    public static int hashCapacity() {
        return hashCapacity;
    }

    public static void asserts() {
        hasAsserted = true;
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

    private static boolean isDefault(Object value) {
        boolean isPlainNumber = value instanceof Number && value.getClass().getClassLoader() == null;
        return value == null
                || Boolean.FALSE.equals(value)
                || Character.valueOf('\0').equals(value)
                || isPlainNumber && ((Number) value).doubleValue() == 0;
    }
}
