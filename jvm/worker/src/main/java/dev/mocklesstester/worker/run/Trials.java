package dev.mocklesstester.worker.run;

import dev.mocklesstester.worker.mutant.MutantSwitch;
import dev.mocklesstester.worker.probe.Steps;
import dev.mocklesstester.worker.wire.Output;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;

/** Runs a program against each mutant that it infects, and reports the statements whose results give the mutant away. */
public final class Trials implements Interpreter.Observer {
    /** A mutant that needs this many times the original's steps, and this many more, is taken to loop for ever. */
    private static final long STEP_FACTOR = 20;

    private static final long STEP_MARGIN = 50_000;
    private static final long FAILED = 1;
    private static final long NOT_RUN = 2;

    private final Interpreter interpreter;
    private final Surroundings surroundings;
    private final Output scratch = new Output();
    private final long[] seen = new long[Program.MOST_STATEMENTS];
    private final int[] infected;
    private Snapshots snapshots;

    /** The mutant that is switched on, for the watchdog to blame. */
    private volatile int active = -1;

    public Trials(Interpreter interpreter, Surroundings surroundings, int mutantCount) {
        this.interpreter = interpreter;
        this.surroundings = surroundings;
        this.infected = new int[mutantCount];
    }

    public int active() {
        return active;
    }

    public void run(Program program, Linker linker, long steps, BitSet live, Output out) {
        snapshots = new Snapshots(scratch, linker.testPackage(), true);
        MutantSwitch.drainInfected(infected);
        Result original = once(program, linker, steps, -1);
        long used = Steps.used();
        int[] suspects = Arrays.stream(infected, 0, MutantSwitch.drainInfected(infected))
                .filter(live::get)
                .sorted()
                .toArray();
        interpreter.writeEnding(out);
        out.i32((int) used);
        if (original.ending != Interpreter.Ending.RETURNED && original.ending != Interpreter.Ending.THREW) {
            out.i32(0);
            return;
        }
        out.i32(suspects.length);
        BitSet moving = null;
        for (int mutant : suspects) {
            Result mutated = once(program, linker, used * STEP_FACTOR + STEP_MARGIN, mutant);
            BitSet tells = original.differences(mutated);
            if (!tells.isEmpty()) {
                moving = moving == null ? moving(program, linker, steps, original) : moving;
                tells.andNot(moving);
            }
            long[] words = Arrays.copyOf(tells.toLongArray(), 2);
            boolean crashed = mutated.at < original.at && mutated.at < program.firstObserver && tells.get(mutated.at);
            out.i32(mutant).i64(words[1]).i64(words[0]).u8(crashed ? 1 : 0);
        }
    }

    /** The statements whose results change with no mutant at all: identity hashes, the clock, the locale. */
    private BitSet moving(Program program, Linker linker, long steps, Result original) {
        surroundings.vary(true);
        try {
            return original.differences(once(program, linker, steps, -1));
        } finally {
            surroundings.vary(false);
        }
    }

    private Result once(Program program, Linker linker, long steps, int mutant) {
        Arrays.fill(seen, NOT_RUN);
        active = mutant;
        MutantSwitch.activate(mutant);
        interpreter.run(program, linker, steps, this);
        MutantSwitch.activate(-1);
        active = -1;
        int length = program.operations.length;
        Interpreter.Ending ending = interpreter.ending;
        if (ending != Interpreter.Ending.RETURNED && ending != Interpreter.Ending.CHANGED_STATIC_STATE) {
            seen[Math.min(interpreter.at, length - 1)] =
                    Objects.hash(ending.name(), interpreter.detail, interpreter.message);
        }
        return new Result(ending, interpreter.at, Arrays.copyOf(seen, length));
    }

    @Override
    public void returned(int statement, Object[] values, boolean isVoid) {
        scratch.truncate(0);
        if (!isVoid) {
            snapshots.write(values, statement);
        }
        seen[statement] = scratch.hash();
    }

    @Override
    public void failed(int statement) {
        seen[statement] = FAILED;
    }

    private static final class Result {
        final Interpreter.Ending ending;
        final int at;
        final long[] hashes;

        Result(Interpreter.Ending ending, int at, long[] hashes) {
            this.at = at;
            this.ending = ending;
            this.hashes = hashes;
        }

        BitSet differences(Result other) {
            BitSet differences = new BitSet();
            for (int i = 0; i < hashes.length; i++) {
                boolean comparable = hashes[i] != FAILED && hashes[i] != NOT_RUN && other.hashes[i] != NOT_RUN;
                differences.set(i, comparable && hashes[i] != other.hashes[i]);
            }
            return differences;
        }
    }
}
