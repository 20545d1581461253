package dev.mocklesstester.fork.program;

import dev.mocklesstester.fork.snapshot.Snapshot;
import dev.mocklesstester.fork.snapshot.Snapshots;
import dev.mocklesstester.fork.wire.Codes.Ending;
import dev.mocklesstester.fork.wire.Output;
import dev.mocklesstester.guard.Comparisons;
import dev.mocklesstester.guard.Reads;
import dev.mocklesstester.guard.Scenario;
import dev.mocklesstester.guard.Source;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;

/**
 * Finds whether a program's path or results depend on the clock, chance, the environment or the machine. The gate
 * checks the finished test again, but knowing it here lets the search choose another program or assertion.
 */
public final class Dependence implements Interpreter.Observer {
    private static final long NO_RESULT = 0;

    private final Output scratch = new Output();
    private final long[] results = new long[Program.MOST_STATEMENTS];
    private final BitSet moving = new BitSet();
    private final BitSet sometimesAbsent = new BitSet();
    private Snapshots snapshots;

    /** Describes the first read that anything depends on, and is empty if there is none. */
    private String read = "";

    /** This is set if another answer to {@link #read} could make the program take another path. */
    private boolean decides;

    /** Runs the program in each scenario of what it has read. The linker's classes must record their comparisons. */
    public void examine(Program program, Reads reads, Interpreter interpreter, Linker linker, long steps) {
        snapshots = Snapshots.forNewTests(linker.testPackage());
        // A first run is thrown away, since it fills caches and so takes another path than later runs.
        interpreter.run(program, linker, steps, this);
        sometimesAbsent.clear();
        if (interpreter.ending != Ending.RETURNED && interpreter.ending != Ending.THREW) {
            return;
        }
        for (Source source : reads.sources()) {
            for (List<Scenario> series : Scenario.seriesFor(source)) {
                decides = decides || !takesTheSamePath(series, source, program, interpreter, linker, steps);
            }
            if (decides || read.isEmpty() && !moving.isEmpty()) {
                read = reads.describe(source);
            }
            if (decides) {
                return;
            }
        }
    }

    private boolean takesTheSamePath(
            List<Scenario> series, Source source, Program program, Interpreter interpreter, Linker linker, long steps) {
        Comparisons earlier = null;
        long[] firstResults = null;
        List<Object> firstEnding = null;
        for (Scenario scenario : series) {
            Arrays.fill(results, NO_RESULT);
            Comparisons comparisons =
                    Recordings.comparisonsIn(scenario, () -> interpreter.run(program, linker, steps, this));
            if (interpreter.ending == Ending.THREW) {
                results[interpreter.at] = Objects.hashCode(interpreter.message);
            }
            List<Object> ending = List.of(interpreter.ending, interpreter.at, interpreter.detail);
            if (earlier == null) {
                firstResults = results.clone();
                firstEnding = ending;
            } else if (!ending.equals(firstEnding) || !comparisons.follows(earlier, source)) {
                return false;
            }
            for (int i = 0; i < results.length; i++) {
                moving.set(i, moving.get(i) || results[i] != firstResults[i]);
            }
            earlier = comparisons;
        }
        return true;
    }

    @Override
    public void returned(int statement, Object[] values, boolean isVoid) {
        Snapshot snapshot = isVoid ? Snapshot.NOTHING : snapshots.of(values, statement);
        results[statement] = snapshot.hash(scratch);
        if (values[statement] == null) {
            sometimesAbsent.set(statement);
        }
    }

    @Override
    public void failed(int statement) {
        sometimesAbsent.set(statement);
    }

    public void write(Output out) {
        out.text(read).flag(decides).statements(moving).statements(sometimesAbsent);
    }
}
