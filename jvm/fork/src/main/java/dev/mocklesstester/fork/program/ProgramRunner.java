package dev.mocklesstester.fork.program;

import dev.mocklesstester.fork.load.Target;
import dev.mocklesstester.fork.probe.CaughtCrashes;
import dev.mocklesstester.fork.probe.Distances;
import dev.mocklesstester.fork.probe.Novelty;
import dev.mocklesstester.fork.probe.Operands;
import dev.mocklesstester.fork.probe.Steps;
import dev.mocklesstester.fork.snapshot.Snapshot;
import dev.mocklesstester.fork.snapshot.Snapshots;
import dev.mocklesstester.fork.wire.Codes.Detail;
import dev.mocklesstester.fork.wire.Codes.Ending;
import dev.mocklesstester.fork.wire.Output;
import dev.mocklesstester.guard.Reads;

/** Runs a program against the real class and reports what it covered, and on request what it compared or returned. */
public final class ProgramRunner implements Interpreter.Observer {
    private final Interpreter interpreter;
    private final Output values = new Output();
    private Snapshots snapshots;
    private int valueCount;

    public ProgramRunner(Interpreter interpreter) {
        this.interpreter = interpreter;
    }

    public void run(Program program, Target target, Linker linker, long steps, Detail detail, Output out) {
        target.resetProbes();
        Distances.reset();
        Operands.trace(detail == Detail.OPERANDS);
        if (detail == Detail.VALUES) {
            values.truncate(0);
            valueCount = 0;
            snapshots = Snapshots.forNewTests(linker.testPackage());
        }

        Reads.takeClockOrChance();
        interpreter.crash.reset(detail == Detail.CRASH);
        long start = System.nanoTime();
        interpreter.run(program, linker, steps, detail == Detail.VALUES ? this : null, target);
        long micros = (System.nanoTime() - start) / 1000;

        interpreter.writeEnding(out);
        out.i64(interpreter.present).i32((int) Steps.used()).i32((int) micros);
        out.u8(interpreter.slowest).i32((int) (interpreter.slowestNanos / 1000));
        target.writeProbes(out);
        Distances.write(out);
        out.i32(Novelty.take()).flag(Reads.takeClockOrChance());
        interpreter.trace.write(out, interpreter.ending == Ending.UNLINKABLE);
        writeCrash(program, out);
        if (detail == Detail.OPERANDS) {
            Operands.write(out);
            Operands.trace(false);
        } else if (detail == Detail.VALUES) {
            out.i32(valueCount).append(values);
        }
    }

    /** Most crashes of a search come of a null argument, and are of no interest. */
    private void writeCrash(Program program, Output out) {
        boolean isCrash = interpreter.ending == Ending.THREW || interpreter.ending == Ending.OVER_BUDGET;
        if (!isCrash || program.firstNull <= interpreter.at) {
            interpreter.crash.discard();
        }
        interpreter.crash.write(out);
        interpreter.crash.discard();
    }

    @Override
    public void returned(int statement, Object[] results, boolean isVoid) {
        Snapshot snapshot = isVoid ? Snapshot.NOTHING : snapshots.of(results, statement);
        if (CaughtCrashes.hasAny() && quotesCrash(results[statement], snapshot)) {
            snapshot = Snapshot.FAILED;
        }
        snapshot.write(values);
        valueCount++;
    }

    /** The snapshot of a long text has only its start, so a text is also read itself. */
    private static boolean quotesCrash(Object value, Snapshot snapshot) {
        if (value instanceof String) {
            return CaughtCrashes.isQuotedIn((String) value);
        }
        return snapshot.hasText(CaughtCrashes::isQuotedIn);
    }

    @Override
    public void failed(int statement) {
        Snapshot.FAILED.write(values);
        valueCount++;
    }
}
