package dev.mocklesstester.guard;

import static dev.mocklesstester.guard.StaticState.JOURNAL;
import static dev.mocklesstester.guard.StaticState.LOCK;
import static dev.mocklesstester.guard.StaticState.SHARED;

/** Holds the methods that {@link StateBarriers} makes user code call. A {@code use} is the ordinal of a {@link Use}. */
public final class StateHooks {
    private StateHooks() {}

    public static void enterInitialiser() {
        ThreadRole.current().initialisers++;
    }

    public static void leaveInitialiser(Class<?> type) {
        ThreadRole role = ThreadRole.current();
        synchronized (LOCK) {
            SHARED.addStaticsOf(type);
            if (role.initialisers == 1) {
                JOURNAL.acceptInitialisation();
            }
        }
        role.initialisers--;
    }

    public static void failInitialiser() {
        ThreadRole.current().initialisers--;
    }

    public static void putStatic(Class<?> owner, String name, int use) {
        if (StaticState.tracking && !isInitialising()) {
            // The field is read outside the lock, since that may run the owner's initialiser or wait for it.
            FieldWrite write = FieldWrite.before(owner, null, name);
            if (write != null) {
                synchronized (LOCK) {
                    JOURNAL.write(write, Use.of(use));
                }
            }
        }
    }

    /** This precedes each write to an instance field, so it is small enough to inline and mostly does nothing. */
    public static void putField(Object target, int slot, String name, int use) {
        if (SharedObjects.WATCHED[slot]) {
            putWatchedField(target, name, use);
        }
    }

    /** This is called after a read of an instance field that may hold a collection or an array. */
    public static void readField(Object value, int slot, int use) {
        if (SharedObjects.WATCHED[slot]) {
            read(value, use);
        }
    }

    /** This follows a read of a static field that may hold a container, and precedes a look-up in a cache. */
    public static void read(Object value, int use) {
        if (StaticState.tracking && Contents.isContainer(value)) {
            synchronized (LOCK) {
                if (!SHARED.contains(value)) {
                    return;
                }
                if (isInitialising()) {
                    JOURNAL.touchInInitialiser(value);
                } else {
                    JOURNAL.touch(value, Use.of(use));
                }
            }
        }
    }

    /** This is called before a query locks the object in a static field. */
    public static void borrow(Object value) {
        if (StaticState.tracking) {
            synchronized (LOCK) {
                JOURNAL.borrow(value);
            }
        }
    }

    /** This ends a method that initialises a field lazily. What it has built counts as shared from here on. */
    public static void settle() {
        if (SHARED.isUnsettled()) {
            synchronized (LOCK) {
                SHARED.settle();
            }
        }
    }

    private static void putWatchedField(Object target, String name, int use) {
        if (StaticState.tracking) {
            synchronized (LOCK) {
                if (SHARED.contains(target) && !isInitialising()) {
                    FieldWrite write = FieldWrite.before(target.getClass(), target, name);
                    if (write != null) {
                        JOURNAL.write(write, Use.of(use));
                    }
                }
            }
        }
    }

    private static boolean isInitialising() {
        return ThreadRole.current().initialisers > 0;
    }
}
