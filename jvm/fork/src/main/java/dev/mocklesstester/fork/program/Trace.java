package dev.mocklesstester.fork.program;

import dev.mocklesstester.fork.probe.Marks;
import dev.mocklesstester.fork.probe.Steps;
import dev.mocklesstester.fork.snapshot.StateHash;
import dev.mocklesstester.fork.wire.Output;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What {@code diff} compares of a run: the changed lines that it ran, and hashes of the objects that it left. */
final class Trace {
    private static final long HASHING_STEPS = 100_000;

    /** The arrays that the program gave as literals, into which a call may have written. */
    private final List<Object> buffers = new ArrayList<>();

    private long results;
    private long state;

    void begin() {
        Marks.reset();
        buffers.clear();
        results = 0;
        state = 0;
    }

    Object noteBuffer(Object buffer) {
        if (Marks.isWatching) {
            buffers.add(buffer);
        }
        return buffer;
    }

    /** Hashes the results of the first statements. The guard must still be armed. */
    void end(Object[] values, int count) {
        if (!Marks.isWorthReporting()) {
            return;
        }
        List<Object> all = new ArrayList<>(buffers);
        all.addAll(Arrays.asList(values).subList(0, count));
        long returned = Marks.returned();
        Steps.pause(HASHING_STEPS);
        results = StateHash.ofResults(all);
        state = StateHash.ofState(all) + returned;
        Steps.resume();
    }

    /** A class that cannot be linked may run no changed line, so such a run is reported in any case. */
    void write(Output out, boolean isUnlinkable) {
        boolean isReported = Marks.isWorthReporting() || Marks.isWatching && isUnlinkable;
        out.flag(isReported);
        if (isReported) {
            Marks.write(out.i64(results).i64(state));
        }
    }
}
