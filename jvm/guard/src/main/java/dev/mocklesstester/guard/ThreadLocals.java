package dev.mocklesstester.guard;

import static dev.mocklesstester.guard.StaticState.JOURNAL;
import static dev.mocklesstester.guard.StaticState.LOCK;
import static dev.mocklesstester.guard.StaticState.SHARED;

import java.lang.ref.Reference;
import java.nio.Buffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;
import java.security.MessageDigest;
import java.text.Format;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * Tracks the thread-locals that static fields hold as static state, since a build runs its tests one after another on
 * one thread. Only the test's own thread counts. The value that a thread-local starts with is shared like the value of
 * a static field, so a change inside it is seen too. Work space, such as a buffer, is no state.
 */
public final class ThreadLocals {
    private static final Object ABSENT = new Object();

    private static final List<Class<?>> WORK_SPACE = List.of(
            Appendable.class,
            Buffer.class,
            Calendar.class,
            CharsetDecoder.class,
            CharsetEncoder.class,
            Format.class,
            MessageDigest.class,
            Reference.class,
            byte[].class,
            char[].class);

    /** Holds the value that each thread-local has between tests, as far as it has one. */
    private static final Map<ThreadLocal<?>, Object> BETWEEN_TESTS = new IdentityHashMap<>();

    /** Holds the values that the running test has set. {@link #CHANGED} keeps their order. */
    private static final Map<ThreadLocal<?>, Object> SET = new IdentityHashMap<>();

    private static final List<ThreadLocal<?>> CHANGED = new ArrayList<>();

    private ThreadLocals() {}

    /** This is called after {@code get}, and returns the value. */
    public static Object got(ThreadLocal<?> local, Object value) {
        synchronized (LOCK) {
            if (isTracked(local) && !SET.containsKey(local)) {
                keepBetweenTests(local, value);
            }
        }
        return value;
    }

    /** This precedes {@code set}. A getter that finds nothing and then sets a value only initialises it lazily. */
    public static void setting(ThreadLocal<?> local, Object value, boolean inGetter) {
        synchronized (LOCK) {
            boolean isInitialising = ThreadRole.current().initialisers > 0;
            if (!isInitialising && !isTracked(local)) {
                return;
            }
            boolean wasEmpty =
                    BETWEEN_TESTS.containsKey(local) && BETWEEN_TESTS.get(local) == null && !SET.containsKey(local);
            boolean isEmpty = Contents.isJdkCollection(value) && Contents.size(value) == 0;
            if (isInitialising || isWorkSpace(value) || wasEmpty && (inGetter || isEmpty)) {
                keepBetweenTests(local, value);
            } else if (SET.put(local, value) == null) {
                CHANGED.add(local);
            }
        }
    }

    /** This precedes {@code remove}, which is no change: it leaves the thread-local as a new thread finds it. */
    public static void removing(ThreadLocal<?> local) {
        synchronized (LOCK) {
            if (isTracked(local)) {
                BETWEEN_TESTS.remove(local);
                SHARED.removeHeldBy(local).forEach(JOURNAL::excuse);
                SET.remove(local);
            }
        }
    }

    /** Restores the thread-locals that the test has set. Describes the first that it left changed, or returns null. */
    @SuppressWarnings("unchecked") // It puts back what the thread-local held.
    static String undo() {
        String first = null;
        for (ThreadLocal<?> local : CHANGED) {
            if (!SET.containsKey(local)) {
                continue;
            }
            Object left = SET.remove(local);
            Object original = BETWEEN_TESTS.getOrDefault(local, ABSENT);
            boolean isCleared = left == null && original == ABSENT;
            if (first == null && !isCleared && !Contents.same(original, left)) {
                first = "leaves the thread-local " + SHARED.rootName(local) + " set";
            }
            if (original == ABSENT) {
                local.remove();
            } else {
                ((ThreadLocal<Object>) local).set(original);
            }
        }
        CHANGED.clear();
        return first;
    }

    static boolean hasChanges() {
        return !CHANGED.isEmpty();
    }

    /** Empties the thread-locals of discarded classes, whose values would keep their class loader alive. */
    static void forgetUnshared() {
        for (ThreadLocal<?> local : new ArrayList<>(BETWEEN_TESTS.keySet())) {
            if (!SHARED.contains(local)) {
                BETWEEN_TESTS.remove(local);
                local.remove();
            }
        }
    }

    private static void keepBetweenTests(ThreadLocal<?> local, Object value) {
        BETWEEN_TESTS.put(local, value);
        if (value == null || isWorkSpace(value) || !SHARED.contains(local)) {
            return;
        }
        SHARED.addHeldBy(local, value);
        if (Contents.isContainer(value) && ThreadRole.current().initialisers == 0) {
            JOURNAL.touchInThreadLocal(value);
        }
    }

    private static boolean isTracked(ThreadLocal<?> local) {
        ThreadRole role = ThreadRole.known();
        return StaticState.tracking && role != null && role.armed && SHARED.contains(local);
    }

    static boolean isWorkSpace(Object value) {
        for (Class<?> type : WORK_SPACE) {
            if (type.isInstance(value)) {
                return true;
            }
        }
        return value != null && Names.isCache(value.getClass().getSimpleName());
    }
}
