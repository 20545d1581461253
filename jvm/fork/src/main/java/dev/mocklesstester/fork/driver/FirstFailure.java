package dev.mocklesstester.fork.driver;

import dev.mocklesstester.fork.probe.Steps;
import dev.mocklesstester.fork.wire.Codes.TestEnding;
import dev.mocklesstester.fork.wire.Output;

/** Follows one run of a test method against a mutant, which its first failure decides. */
public final class FirstFailure implements Driver.Listener {
    /** Only the class of the exception is kept, since asking for its message could run user code. */
    private volatile String thrownClass;

    private volatile boolean hasRevokedSteps;

    /** The remaining rows of a parameterised test that has failed get no steps. */
    @Override
    public void started(String method) {
        if (thrownClass != null && !Steps.isExhausted()) {
            hasRevokedSteps = true;
            Steps.revoke();
        }
    }

    @Override
    public void failed(String method, Throwable thrown) {
        if (thrownClass == null) {
            thrownClass = thrown.getClass().getName();
        }
    }

    /** Whether the test itself has used up its steps. Ask before any more are granted. */
    public boolean isOverBudget() {
        return Steps.isExhausted() && !hasRevokedSteps;
    }

    /** @param blocked what the guard has stopped, or null */
    public void writeEnding(Output out, String blocked, boolean isOverBudget) {
        if (blocked != null) {
            out.code(TestEnding.BLOCKED).text(blocked);
        } else if (isOverBudget) {
            out.code(TestEnding.OVER_BUDGET).text("");
        } else if (thrownClass != null) {
            out.code(TestEnding.FAILED).text(thrownClass);
        } else {
            out.code(TestEnding.PASSED).text("");
        }
    }
}
