package dev.mocklesstester.fork.program;

import dev.mocklesstester.guard.Comparisons;
import dev.mocklesstester.guard.Reads;
import dev.mocklesstester.guard.Scenario;

/**
 * Runs user code while the guard records what it does. This class must stay out of the guard's package: the guard takes
 * a call with one of its own classes on the stack for its own, and lets it through.
 */
public final class Recordings {
    public interface Action<E extends Exception> {
        void run() throws E;
    }

    private Recordings() {}

    /** Returns what the action read of the clock, chance, the environment and the machine. */
    public static <E extends Exception> Reads readsOf(Action<E> action) throws E {
        Reads reads;
        Reads.begin();
        try {
            action.run();
        } finally {
            reads = Reads.end();
        }
        return reads;
    }

    /** Runs the action with a scenario's made-up answers, and returns what the project's classes compared. */
    public static <E extends Exception> Comparisons comparisonsIn(Scenario scenario, Action<E> action) throws E {
        Comparisons comparisons;
        scenario.enter();
        Comparisons.begin();
        try {
            action.run();
        } finally {
            comparisons = Comparisons.end();
            Scenario.leave();
        }
        return comparisons;
    }
}
