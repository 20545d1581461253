package dev.mocklesstester.fork.mutant;

import org.pitest.mutationtest.engine.gregor.MethodMutatorFactory;
import org.pitest.mutationtest.engine.gregor.mutators.ConditionalsBoundaryMutator;
import org.pitest.mutationtest.engine.gregor.mutators.IncrementsMutator;
import org.pitest.mutationtest.engine.gregor.mutators.InvertNegsMutator;
import org.pitest.mutationtest.engine.gregor.mutators.MathMutator;
import org.pitest.mutationtest.engine.gregor.mutators.NegateConditionalsMutator;
import org.pitest.mutationtest.engine.gregor.mutators.VoidMethodCallMutator;
import org.pitest.mutationtest.engine.gregor.mutators.returns.BooleanFalseReturnValsMutator;
import org.pitest.mutationtest.engine.gregor.mutators.returns.BooleanTrueReturnValsMutator;
import org.pitest.mutationtest.engine.gregor.mutators.returns.EmptyObjectReturnValsMutator;
import org.pitest.mutationtest.engine.gregor.mutators.returns.NullReturnValsMutator;
import org.pitest.mutationtest.engine.gregor.mutators.returns.PrimitiveReturnsMutator;

/**
 * The mutators that PIT uses when none is configured. Its group named {@code DEFAULTS} is a different set, which
 * removes conditionals instead of negating them.
 */
enum Change {
    BOUNDARY(ConditionalsBoundaryMutator.CONDITIONALS_BOUNDARY),
    NEGATED_CONDITION(NegateConditionalsMutator.NEGATE_CONDITIONALS),
    MATH(MathMutator.MATH),
    INCREMENT(IncrementsMutator.INCREMENTS),
    REMOVED_MINUS(InvertNegsMutator.INVERT_NEGS),
    REMOVED_CALL(VoidMethodCallMutator.VOID_METHOD_CALLS),
    RETURN_TRUE(BooleanTrueReturnValsMutator.TRUE_RETURNS),
    RETURN_FALSE(BooleanFalseReturnValsMutator.FALSE_RETURNS),
    RETURN_ZERO(PrimitiveReturnsMutator.PRIMITIVE_RETURNS),
    RETURN_EMPTY(EmptyObjectReturnValsMutator.EMPTY_RETURNS),
    RETURN_NULL(NullReturnValsMutator.NULL_RETURNS);

    final MethodMutatorFactory mutator;

    Change(MethodMutatorFactory mutator) {
        this.mutator = mutator;
    }

    static Change madeBy(String mutatorId) {
        for (Change change : values()) {
            if (change.mutator.getGloballyUniqueId().equals(mutatorId)) {
                return change;
            }
        }
        throw new IllegalArgumentException("No weaving is known for " + mutatorId);
    }
}
