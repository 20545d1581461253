package dev.mocklesstester.fork.probe;

import dev.mocklesstester.fork.wire.Codes.CrashKind;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.List;

/** Remembers the crashes that the running program has caught, so that no test asserts a text that quotes one. */
public final class CaughtCrashes {
    private static final int MOST = 8;

    /** A shorter message could be in any text by chance. */
    private static final int SHORTEST_MESSAGE = 8;

    /** The latest comes first. */
    private static final List<Throwable> CAUGHT = new ArrayList<>();

    private static volatile boolean hasAny;

    private CaughtCrashes() {}

    public static void reset() {
        if (hasAny) {
            synchronized (CAUGHT) {
                CAUGHT.clear();
                hasAny = false;
            }
        }
    }

    /** Woven code calls this at the start of each {@code catch} block. */
    public static void caught(Throwable thrown) {
        if (kindOf(thrown) != CrashKind.NONE && !Throws.isMeant(thrown)) {
            synchronized (CAUGHT) {
                CAUGHT.add(0, thrown);
                CAUGHT.subList(Math.min(MOST, CAUGHT.size()), CAUGHT.size()).clear();
                hasAny = true;
            }
        }
    }

    /** Goes by the class alone. A subclass that the user wrote is thrown on purpose, and so is no crash. */
    public static CrashKind kindOf(Throwable thrown) {
        if (thrown.getClass().getClassLoader() != null) {
            return CrashKind.NONE;
        } else if (thrown instanceof NullPointerException) {
            return CrashKind.NULL;
        } else if (thrown instanceof IndexOutOfBoundsException) {
            return CrashKind.INDEX;
        } else if (thrown instanceof ClassCastException) {
            return CrashKind.CAST;
        } else if (thrown instanceof ArithmeticException) {
            return CrashKind.ARITHMETIC;
        } else if (thrown instanceof ConcurrentModificationException) {
            return CrashKind.CONCURRENT_MODIFICATION;
        }
        return thrown instanceof StackOverflowError ? CrashKind.STACK_OVERFLOW : CrashKind.NONE;
    }

    public static boolean hasAny() {
        return hasAny;
    }

    /** Returns the caught crash that is the cause of this exception, or that its message quotes, or else null. */
    public static Throwable wrappedIn(Throwable wrapper) {
        for (Throwable crash : all()) {
            if (crash != wrapper && (wrapper.getCause() == crash || quotes(wrapper.getMessage(), crash))) {
                return crash;
            }
        }
        return null;
    }

    public static boolean isQuotedIn(String text) {
        return all().stream().anyMatch(crash -> quotes(text, crash));
    }

    private static List<Throwable> all() {
        synchronized (CAUGHT) {
            return List.copyOf(CAUGHT);
        }
    }

    private static boolean quotes(String text, Throwable crash) {
        if (text == null) {
            return false;
        }
        String message = crash.getMessage();
        // Before JDK 15 a NullPointerException has no message, and a concatenation writes "null" for it.
        boolean hasMessage = message == null
                ? text.endsWith("null")
                : message.length() >= SHORTEST_MESSAGE && text.contains(message);
        return hasMessage || text.contains(crash.getClass().getSimpleName());
    }
}
