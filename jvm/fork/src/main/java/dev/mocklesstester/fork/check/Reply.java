package dev.mocklesstester.fork.check;

import dev.mocklesstester.guard.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A message to the engine, with exactly one field set. {@code native/jvm/src/check/wire.rs} explains them. */
final class Reply {
    Boolean opened;
    String refused;
    Map<String, String> listed;
    Mutated mutated;
    List<Lines> lines;
    Ran ran;

    static final class Mutated {
        final List<Mutant> mutants = new ArrayList<>();
        List<String> notes;
    }

    static final class Mutant {
        String className;
        String method;
        int line;
        String mutator;
        String description;
    }

    static final class Lines {
        final List<Integer> covered = new ArrayList<>();
        int total;
    }

    static final class Ran {
        final List<Outcome> outcomes = new ArrayList<>();
        String blocked;
        boolean overBudget;
        long steps;
        final Map<String, int[]> probes = new TreeMap<>();
        final List<Read> reads = new ArrayList<>();
        boolean missedFile;
        int[] infected;
        String leftState;
        final List<String> leftSettings = new ArrayList<>();
        boolean asserted;
        boolean entered;
        boolean hadEffect;
        boolean gaveContent;
    }

    static final class Outcome {
        Ending ending = Ending.notRun;
        String thrown;
        boolean assertion;
        boolean unlinked;
        final List<Frame> frames = new ArrayList<>();
    }

    /** A later constant outweighs an earlier one, where the rows of a test end in different ways. */
    enum Ending {
        notRun,
        aborted,
        passed,
        failed
    }

    static final class Frame {
        String className;
        int line;
    }

    static final class Read {
        Source source;
        String description;
        int count;
        int scenarios;
    }
}
