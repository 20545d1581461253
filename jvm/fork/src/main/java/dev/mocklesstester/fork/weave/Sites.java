package dev.mocklesstester.fork.weave;

import org.objectweb.asm.tree.MethodNode;

/** Numbers the decisions of a class as it is woven. */
public interface Sites {
    /** This is called before each class, and again if weaving that class has to start over. */
    void beginClass(String name);

    /** Sees the method before any of our probes are in it. */
    default void beginMethod(MethodNode method) {}

    boolean wantsDecisions();

    /** Returns the site of a decision with this many branches. The last may be the boundary of an ordering. */
    int decision(int ways, boolean endsInBoundary, int line);

    /** Returns the site that the next decision will have, for the comparison that feeds it. */
    int upcoming();
}
