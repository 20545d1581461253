package dev.mocklesstester.fork.weave;

import org.objectweb.asm.tree.MethodNode;

/** Numbers the branches of a class as probes are added. A decision's site is the number of its first branch. */
public interface Sites {
    /** This is called before each class, and again if weaving that class has to start over. */
    void beginClass(String name);

    /** Sees the method before any of our probes are in it. */
    default void beginMethod(MethodNode method) {}

    boolean wantsDecisions();

    default boolean wantsSteps() {
        return true;
    }

    /** Numbers a decision's branches, and returns its site. A boundary is the case of equal operands in an ordering. */
    int decision(int ways, boolean endsInBoundary, int line);

    /** Returns the site that the next decision will have, for the comparison that feeds it. */
    int upcoming();
}
