package dev.mocklesstester.fork.program;

import dev.mocklesstester.fork.mutant.MutantSwitch;
import dev.mocklesstester.fork.probe.Steps;
import dev.mocklesstester.fork.snapshot.Snapshot;
import dev.mocklesstester.fork.snapshot.Snapshots;
import dev.mocklesstester.fork.snapshot.Tolerance;
import dev.mocklesstester.fork.wire.Codes.Ending;
import dev.mocklesstester.fork.wire.Output;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.BooleanSupplier;

/** Runs a program against each mutant that would change a value in it, and reports the results that differ. */
public final class MutantRunner implements Interpreter.Observer {
    /** Stands for the position of a statement when a mutant is on throughout the program. */
    private static final int EVERY_STATEMENT = -1;

    /** A mutant that needs this many times the original's steps, plus the margin, is taken to loop for ever. */
    private static final long STEP_FACTOR = 20;

    private static final long STEP_MARGIN = 50_000;

    /** The first time that a mutant runs out of steps it gets this many more, since a merely slow one survives PIT. */
    private static final long STEPS_TO_PROVE_A_LOOP = 2_000_000;

    /** {@link #FAILED} and {@link #NOT_RUN} stand in for the hash of a statement that gave no result. */
    private static final long FAILED = 1;

    private static final long NOT_RUN = 2;

    private final Interpreter interpreter;
    private final Surroundings surroundings;
    private final BooleanSupplier beginMutant;
    private final Output scratch = new Output();
    private final BitSet endlessMutants = new BitSet();

    /** Says for each statement which other results its assertion would accept, judged by the run with no mutant. */
    private final Tolerance[] tolerances = new Tolerance[Program.MOST_STATEMENTS];

    private Snapshots snapshots;
    private Program program;
    private Linker linker;

    /** A mutant is on only while this statement runs, so that the set-up can call the same method unharmed. */
    private int onlyAt;

    /** Holds the mutants that {@link #onlyAt} infected, once a statement after it has started. */
    private int[] infectedThere;

    /** The results of the run with no mutant, or null while that run is under way. */
    private Results original;

    private Results current;

    /** This is the mutant that is switched on, which the watchdog blames for a hang. */
    private volatile int active = MutantSwitch.NONE;

    /** @param beginMutant is called before each mutant is tried, and says whether there is time for it */
    public MutantRunner(Interpreter interpreter, Surroundings surroundings, BooleanSupplier beginMutant) {
        this.beginMutant = beginMutant;
        this.interpreter = interpreter;
        this.surroundings = surroundings;
    }

    public int active() {
        return active;
    }

    public void run(Program program, Linker linker, long steps, BitSet live, int onlyAt, Output out) {
        this.onlyAt = onlyAt;
        infectedThere = null;
        this.program = program;
        this.linker = linker;
        snapshots = Snapshots.forNewTests(linker.testPackage());
        original = null;
        Arrays.fill(tolerances, Tolerance.NONE);
        MutantSwitch.takeInfected();
        original = runOnce(steps, MutantSwitch.NONE);
        long used = Steps.used();
        int[] infected = infectedThere == null ? MutantSwitch.takeInfected() : infectedThere;
        int[] suspects = Arrays.stream(infected).filter(live::get).toArray();
        interpreter.writeEnding(out);
        out.i32((int) used);
        if (original.ending != Ending.RETURNED && original.ending != Ending.THREW) {
            out.i32(0);
            return;
        }
        out.i32(suspects.length);
        BitSet unsteady = null;
        for (int mutant : suspects) {
            if (!beginMutant.getAsBoolean()) {
                out.i32(mutant)
                        .statements(new BitSet())
                        .statements(new BitSet())
                        .flag(false);
                continue;
            }
            Results mutated = runWithMutant(used * STEP_FACTOR + STEP_MARGIN, mutant);
            // A blocked effect is no kill: outside the guard it would take place, and the test might well pass.
            BitSet changed = mutated.ending == Ending.BLOCKED ? new BitSet() : original.differences(mutated);
            if (!changed.isEmpty()) {
                unsteady = unsteady == null ? unsteadyStatements(steps) : unsteady;
                changed.andNot(unsteady);
            }
            BitSet broken = changed.isEmpty() ? changed : brokenStatements(changed, mutated);
            boolean crashed = mutated.at < original.at && mutated.at < program.firstObserver && changed.get(mutated.at);
            out.i32(mutant).statements(changed).statements(broken).flag(crashed);
        }
    }

    private Results runWithMutant(long steps, int mutant) {
        Results results = runOnce(steps, mutant);
        if (results.ending == Ending.OVER_BUDGET && !endlessMutants.get(mutant)) {
            results = runOnce(steps + STEPS_TO_PROVE_A_LOOP, mutant);
            endlessMutants.set(mutant, results.ending == Ending.OVER_BUDGET);
        }
        return results;
    }

    /**
     * Returns the changed statements at which even the weakest assertion would fail: not null, or the class of an
     * exception. It also takes an exception out of {@code changed} if the test would catch it with the same message.
     */
    private BitSet brokenStatements(BitSet changed, Results mutated) {
        BitSet broken = new BitSet();
        changed.stream()
                .filter(at -> mutated.nulls.get(at) || mutated.hashes[at] == FAILED || at == mutated.at)
                .forEach(broken::set);
        if (original.ending == Ending.THREW && changed.get(original.at)) {
            boolean threwThere = mutated.ending == Ending.THREW && mutated.at == original.at;
            boolean isCaught = threwThere && isCaughtAs(mutated.thrown, original.thrown);
            broken.set(original.at, !isCaught);
            changed.set(original.at, !isCaught || !Objects.equals(original.message, mutated.message));
        }
        return broken;
    }

    /** Whether a test for {@code expected} accepts {@code thrown}. It catches the nearest class that it can name. */
    private boolean isCaughtAs(String thrown, String expected) {
        try {
            Class<?> named = Class.forName(expected, false, linker.loader());
            while (!snapshots.isAccessible(named)) {
                named = named.getSuperclass();
            }
            return named.isAssignableFrom(Class.forName(thrown, false, linker.loader()));
        } catch (ClassNotFoundException | LinkageError ofAnotherLoader) {
            // The classes cannot be compared, so no kill is claimed.
            return true;
        }
    }

    /** Returns the statements whose results change with no mutant, by an identity hash, the clock or the locale. */
    private BitSet unsteadyStatements(long steps) {
        // Line ends are not varied, because a text that differs only in those can still be asserted.
        surroundings.vary(false);
        try {
            return original.differences(runOnce(steps, MutantSwitch.NONE));
        } finally {
            surroundings.restore();
        }
    }

    private Results runOnce(long steps, int mutant) {
        int length = program.operations.length;
        current = new Results(length);
        active = mutant;
        MutantSwitch.activate(onlyAt == EVERY_STATEMENT ? mutant : MutantSwitch.NONE);
        interpreter.run(program, linker, steps, this);
        MutantSwitch.activate(MutantSwitch.NONE);
        active = MutantSwitch.NONE;
        current.ending = interpreter.ending;
        current.at = interpreter.at;
        current.thrown = interpreter.detail;
        current.message = interpreter.message;
        if (current.ending != Ending.RETURNED && current.ending != Ending.CHANGED_STATIC_STATE) {
            current.hashes[Math.min(current.at, length - 1)] =
                    Objects.hash(current.ending.name(), current.thrown, current.message);
        }
        return current;
    }

    @Override
    public void starting(int statement) {
        if (statement == onlyAt) {
            MutantSwitch.takeInfected();
            MutantSwitch.activate(active);
        } else if (onlyAt != EVERY_STATEMENT && statement == onlyAt + 1) {
            infectedThere = MutantSwitch.takeInfected();
            MutantSwitch.activate(MutantSwitch.NONE);
        }
    }

    @Override
    public void returned(int statement, Object[] values, boolean isVoid) {
        Snapshot snapshot = isVoid ? Snapshot.NOTHING : snapshots.of(values, statement);
        current.hashes[statement] = snapshot.hash(scratch);
        if (isVoid) {
            return;
        }
        if (original == null) {
            boolean isComparison =
                    linker.operation(program.operations[statement]).isComparison();
            tolerances[statement] = Tolerance.of(snapshot, values[statement], isComparison);
        } else if (current.hashes[statement] != original.hashes[statement]) {
            current.tolerated.set(statement, tolerances[statement].accepts(values[statement], values));
            current.nulls.set(statement, values[statement] == null);
        }
    }

    @Override
    public void failed(int statement) {
        current.hashes[statement] = FAILED;
    }

    private static final class Results {
        final long[] hashes;

        /** Holds the statements whose results differ from the original's by less than an assertion would notice. */
        final BitSet tolerated = new BitSet();

        final BitSet nulls = new BitSet();
        Ending ending;
        int at;
        String thrown;
        String message;

        Results(int length) {
            hashes = new long[length];
            Arrays.fill(hashes, NOT_RUN);
        }

        BitSet differences(Results other) {
            BitSet differences = new BitSet();
            for (int i = 0; i < hashes.length; i++) {
                boolean comparable = hashes[i] != FAILED && hashes[i] != NOT_RUN && other.hashes[i] != NOT_RUN;
                differences.set(i, comparable && hashes[i] != other.hashes[i] && !other.tolerated.get(i));
            }
            return differences;
        }
    }
}
