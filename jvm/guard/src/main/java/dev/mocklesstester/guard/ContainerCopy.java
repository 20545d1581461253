package dev.mocklesstester.guard;

import java.util.Map;

/** Remembers a shared container as it was when a test first touched it, and what the test has been doing with it. */
final class ContainerCopy {
    /** A larger container that is only read is not copied, as copying a look-up table would cost more than a test. */
    private static final int MAX_FOR_READING = 64;

    private static final int MAX_FOR_WRITING = 1 << 16;

    final Object container;
    private int size;
    /** The earlier contents, or null if only the size is known. */
    private Object copy;

    private boolean consulted;
    private boolean exposed;
    private boolean written;
    private boolean memoized;

    boolean mayGainWorkSpace;

    ContainerCopy(Object container) {
        this.container = container;
        this.size = Contents.size(container);
    }

    /** Notes a use. Returns true if it copied the contents just now, so that nested containers need copying too. */
    boolean touch(Use use) {
        if (use == Use.CONSULT) {
            consulted = true;
            return false;
        }
        boolean memo = use == Use.MEMO
                || use == Use.STORE && consulted
                || use == Use.COUNT && !written && (memoized || Callers.isConstructor());
        memoized |= memo;
        consulted |= use == Use.READ;
        exposed |= !memo;
        written |= !memo && use != Use.READ;
        if (copy != null || memo || size > (written ? MAX_FOR_WRITING : MAX_FOR_READING)) {
            return false;
        }
        retake();
        return true;
    }

    void retake() {
        size = Contents.size(container);
        copy = size > MAX_FOR_WRITING ? null : Contents.copy(container);
    }

    boolean hasChanged() {
        if (!exposed || memoized && !written || mayGainWorkSpace && holdsOnlyWorkSpace()) {
            return false;
        }
        return copy == null ? size != Contents.size(container) : !Contents.matches(container, copy);
    }

    /** Whether the container holds only buffers and the like. Of a map, only the values are looked at. */
    private boolean holdsOnlyWorkSpace() {
        Object[] elements = Contents.elements(container);
        int stride = container instanceof Map ? 2 : 1;
        for (int i = stride - 1; i < elements.length; i += stride) {
            if (!ThreadLocals.isWorkSpace(elements[i])) {
                return false;
            }
        }
        return elements.length > 0;
    }

    /** Puts the old contents back. Returns false if there is no copy of them. */
    boolean undo() {
        if (copy != null) {
            Contents.restore(container, copy);
        }
        return copy != null;
    }
}
