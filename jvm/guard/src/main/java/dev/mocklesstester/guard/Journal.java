package dev.mocklesstester.guard;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Records what one test has written or may have changed, with enough of the old state to undo it. */
final class Journal {
    /** Containers inside containers, such as the lists in a map of listeners, are followed to this depth. */
    private static final int MAX_DEPTH = 2;

    private final SharedObjects shared;
    private final Set<FieldWrite> writes = new LinkedHashSet<>();
    private final Set<FieldWrite> counters = new HashSet<>();
    private final List<ContainerCopy> snapshots = new ArrayList<>();
    private Map<Object, ContainerCopy> byContainer = new IdentityHashMap<>();
    private final List<ContainerCopy> touchedByInitialiser = new ArrayList<>();
    private final List<Object> borrowed = new ArrayList<>();
    private boolean failed;

    Journal(SharedObjects shared) {
        this.shared = shared;
    }

    void borrow(Object root) {
        for (Object known : borrowed) {
            if (known == root) {
                return;
            }
        }
        if (shared.contains(root)) {
            borrowed.add(root);
        }
    }

    /** Whether the object is reached from a shared one that this thread has locked to use as work space. */
    private boolean isBorrowed(Object object) {
        for (Object root : borrowed) {
            if (shared.haveSameRoot(root, object) && Thread.holdsLock(root)) {
                return true;
            }
        }
        return false;
    }

    void write(FieldWrite write, Use use) {
        if (isBorrowed(write.target)) {
            return;
        }
        if ((use == Use.LAZY || use == Use.MEMO) && write.wasUnset()) {
            shared.addLater(write);
        } else if (use == Use.COUNT && (counters.contains(write) || Callers.isConstructor())) {
            counters.add(write);
        } else if (use != Use.MEMO) {
            writes.add(write);
        }
    }

    void touch(Object container, Use use) {
        try {
            touch(container, isBorrowed(container) ? Use.MEMO : use, 0);
        } catch (RuntimeException changingInAnotherThread) {
            failed = true;
        }
    }

    private void touch(Object container, Use use, int depth) {
        ContainerCopy snapshot = byContainer.get(container);
        if (snapshot == null) {
            snapshot = new ContainerCopy(container);
            byContainer.put(container, snapshot);
            snapshots.add(snapshot);
        }
        if (snapshot.touch(use) && depth < MAX_DEPTH) {
            for (Object element : Contents.elements(container)) {
                if (Contents.isContainer(element)) {
                    touch(element, Use.READ, depth + 1);
                }
            }
        }
    }

    /** Watches a container in a thread-local. It may gain buffers, since thread-locals often hold pools of them. */
    void touchInThreadLocal(Object container) {
        touch(container, Use.WRITE);
        ContainerCopy snapshot = byContainer.get(container);
        if (snapshot != null) {
            snapshot.mayGainWorkSpace = true;
        }
    }

    /** Forgets the changes to an object that nothing shared holds any more. */
    void excuse(Object dropped) {
        if (dropped != null) {
            snapshots.remove(byContainer.remove(dropped));
            writes.removeIf(write -> write.target == dropped);
        }
    }

    /** Notes a container that a static initialiser uses, as to register its class. The test is not blamed for that. */
    void touchInInitialiser(Object container) {
        ContainerCopy snapshot = byContainer.get(container);
        if (snapshot != null && !touchedByInitialiser.contains(snapshot) && !snapshot.hasChanged()) {
            touchedByInitialiser.add(snapshot);
        }
    }

    void acceptInitialisation() {
        for (ContainerCopy snapshot : touchedByInitialiser) {
            snapshot.retake();
        }
        touchedByInitialiser.clear();
    }

    /** Undoes the test's changes. Returns a description of the first, or null if there was none. */
    String undo() {
        String first = null;
        for (FieldWrite write : writes) {
            if (write.hasChanged()) {
                String holder = write.target == null ? "" : " of the object in " + shared.rootName(write.target);
                first = first != null ? first : "writes " + write.name() + holder;
                undo(write);
            }
        }
        for (ContainerCopy snapshot : snapshots) {
            if (undo(snapshot) && first == null) {
                first = "changes the contents of " + shared.rootName(snapshot.container);
            }
        }
        return first;
    }

    private void undo(FieldWrite write) {
        try {
            write.undo();
        } catch (IllegalAccessException isFinal) {
            failed = true;
        }
    }

    /** Restores a container, and returns whether it had changed. */
    private boolean undo(ContainerCopy snapshot) {
        try {
            if (!snapshot.hasChanged()) {
                return false;
            }
            failed |= !snapshot.undo();
        } catch (RuntimeException | Error fromUserCode) {
            failed = true;
        }
        return true;
    }

    boolean hasFailed() {
        return failed;
    }

    boolean isEmpty() {
        return writes.isEmpty() && snapshots.isEmpty() && !shared.isUnsettled();
    }

    void clear() {
        if (!snapshots.isEmpty()) {
            // A new map is cheaper, since clearing takes as long as the largest size that the map ever had.
            byContainer = new IdentityHashMap<>();
        }
        writes.clear();
        counters.clear();
        borrowed.clear();
        snapshots.clear();
        touchedByInitialiser.clear();
        failed = false;
    }
}
