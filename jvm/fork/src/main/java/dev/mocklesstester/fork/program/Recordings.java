package dev.mocklesstester.fork.program;

import dev.mocklesstester.guard.Comparisons;
import dev.mocklesstester.guard.Reads;
import dev.mocklesstester.guard.Scenario;

/**
 * Runs user code while the guard records what it does. This class must stay outside the guard, which lets through
 * whatever it finds itself on the stack for.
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

    /** Returns what the project's classes compared while the action got a scenario's answers to those reads. */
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
