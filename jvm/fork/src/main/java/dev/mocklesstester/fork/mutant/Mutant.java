package dev.mocklesstester.fork.mutant;

import java.util.List;
import org.pitest.mutationtest.engine.MutationDetails;
import org.pitest.mutationtest.engine.MutationIdentifier;

/** One change to one method, as PIT's reports name it. */
public final class Mutant {
    private final MutationDetails details;
    private final List<Integer> positions;

    Mutant(MutationDetails details, List<Integer> positions) {
        this.details = details;
        this.positions = positions;
    }

    /** Returns the internal name of the mutated class, such as {@code com/acme/Cart}. */
    public String className() {
        return details.getClassName().asInternalName();
    }

    public String method() {
        return details.getId().getLocation().getMethodName();
    }

    public String descriptor() {
        return details.getId().getLocation().getMethodDesc();
    }

    /** Returns zero in a class without line numbers. */
    public int line() {
        return details.getLineNumber();
    }

    /** Returns the name that PIT's options use, such as {@code CONDITIONALS_BOUNDARY}. */
    public String mutator() {
        return change().mutator.getName();
    }

    public String description() {
        return details.getDescription();
    }

    public boolean negatesCondition() {
        return change() == Change.NEGATED_CONDITION;
    }

    @Override
    public String toString() {
        return className() + '#' + method() + ':' + line() + ' ' + description();
    }

    Change change() {
        return Change.madeBy(details.getMutator());
    }

    MutationIdentifier pitId() {
        return details.getId();
    }

    /** Returns the mutated instructions' indexes in ASM's list. A finally block's copies give several. */
    List<Integer> positions() {
        return positions;
    }

    boolean isIn(String method, String descriptor) {
        return method().equals(method) && descriptor().equals(descriptor);
    }
}
