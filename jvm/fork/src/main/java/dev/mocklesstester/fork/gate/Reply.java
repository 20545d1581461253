package dev.mocklesstester.fork.gate;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** A message to the engine, with exactly one field set. {@code native/jvm/src/source/wire.rs} explains them. */
public final class Reply {
    public Boolean opened;
    public String refused;
    public List<Unit> compiled;
    public Measured measured;
    public String started;
    public Outcome finished;
    public End ended;

    public static final class Unit {
        public final Map<String, String> classes = new TreeMap<>();
        public final List<Problem> errors = new ArrayList<>();
    }

    public static final class Problem {
        public long line;
        public String message;
    }

    public static final class Measured {
        public String exec;
        public final Map<Integer, Line> lines = new TreeMap<>();
    }

    public static final class Line {
        public final Ratio instructions = new Ratio();
        public final Ratio branches = new Ratio();
    }

    public static final class Ratio {
        public int covered;
        public int total;
    }

    public static final class Outcome {
        public String method;
        public final List<Failure> failures = new ArrayList<>();
        public String blocked;
        public String leftBehind;
        public String dependsOn;
        public final Set<String> missingFiles = new TreeSet<>();
    }

    public static final class Failure {
        public final List<Integer> lines = new ArrayList<>();
        public boolean assertion;
        public String movesWith;
        public String message;
        public String fullMessage;
        public String actual;
        public final List<String> trace = new ArrayList<>();
    }

    public static final class End {
        public String problem;
        public boolean spoiled;
        public String exec;
    }
}
