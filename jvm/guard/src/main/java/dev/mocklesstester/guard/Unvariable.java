package dev.mocklesstester.guard;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

/**
 * Handles reads whose answer no {@link Scenario} can make up, such as of a file outside the checkout. A test that makes
 * one is stopped. If a static initialiser makes it, only tests that use that class's static fields are stopped.
 */
public final class Unvariable {
    private static final String KIND = "reads";

    private static final Map<Class<?>, String> BY_INITIALISER = Collections.synchronizedMap(new WeakHashMap<>());

    private Unvariable() {}

    /** Throws {@link Blocked} if a test made the read. If static initialisers made it, their classes are noted. */
    static void read(String source, String what) {
        String place = Readers.place(what, null);
        if (place == null) {
            return;
        }
        String read = source + " (" + place + ")";
        if (SuiteHost.isOn()) {
            // A framework looks for its settings in many places. It is told that they are missing, and goes on.
            Guard.record(KIND, read);
            return;
        }
        List<Class<?>> initialisers = Readers.initialisers();
        if (initialisers.isEmpty()) {
            throw Guard.trip(KIND, read);
        }
        for (Class<?> type : initialisers) {
            BY_INITIALISER.putIfAbsent(type, read);
        }
    }

    /** This is called after a project's class has read a static field, in the loaders that record comparisons. */
    public static void usedStatic(Class<?> owner) {
        String read = BY_INITIALISER.get(owner);
        if (read != null && ThreadRole.current().initialisers == 0) {
            Guard.record(KIND, read);
        } else if (read != null) {
            for (Class<?> type : Readers.initialisers()) {
                BY_INITIALISER.putIfAbsent(type, read);
            }
        }
    }
}
