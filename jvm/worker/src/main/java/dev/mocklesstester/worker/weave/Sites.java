package dev.mocklesstester.worker.weave;

import org.objectweb.asm.tree.MethodNode;

/** Numbers the decisions of a class as it is woven. */
public interface Sites {
    /** Called again when weaving a class has to start over. */
    void beginClass(String name);

    /** Sees the method before any of our probes are in it. */
    void beginMethod(MethodNode method);

    boolean wantsDecisions();

    /** The site of a decision that can go so many ways; the last may be the boundary of an ordering. */
    int decision(int ways, boolean endsInBoundary, int line);

    /** The site that the next decision will have, for the comparison that feeds it. */
    int upcoming();
}
