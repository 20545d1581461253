package dev.mocklesstester.fork.gate;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** A frame for the engine, with exactly one field set. Its twin is in {@code source/wire.rs}. */
public final class Reply {
    public Boolean opened;
    /** Says why the command could not be carried out. */
    public String refused;

    public List<Unit> compiled;
    public Measured measured;
    /** Names the test that is about to run, which the engine blames if nothing more is heard. */
    public String started;

    public Outcome finished;
    public End ended;

    /** What became of one source: its class files, or its errors. */
    public static final class Unit {
        public final Map<String, String> classes = new TreeMap<>();
        public final List<Problem> errors = new ArrayList<>();
    }

    /** A message of javac's. */
    public static final class Problem {
        /** Lines count from 1, and 0 means that the message names no line. */
        public long line;

        public String message;
    }

    /** The merged execution data of some classes, and their counters by line. */
    public static final class Measured {
        public String exec;
        public final Map<Integer, Line> lines = new TreeMap<>();
    }

    /** JaCoCo's counters for one line. */
    public static final class Line {
        public final Ratio instructions = new Ratio();
        public final Ratio branches = new Ratio();
    }

    /** One of JaCoCo's counters. */
    public static final class Ratio {
        public int covered;
        public int total;
    }

    /** What one test did. It passed if nothing but the method is set. */
    public static final class Outcome {
        public String method;
        public final List<Failure> failures = new ArrayList<>();
        /** Describes the first effect that the guard blocked. */
        public String blocked;
        /** Describes what it left behind that could disturb another test. */
        public String leftBehind;

        /** Names the read that its path depends on, such as "the clock (LocalDate.now, in Billing.isDue)". */
        public String dependsOn;

        /** Lists the files of the checkout and its classpath that it looked for and did not find. */
        public final Set<String> missingFiles = new TreeSet<>();
    }

    /** A failed assertion, or an exception that ended a test. */
    public static final class Failure {
        /** Lists the lines of the test's source that were on the stack, innermost first. */
        public final List<Integer> lines = new ArrayList<>();

        public boolean assertion;

        /** Names the read whose answer was changed in the run that failed, if it was a scenario. */
        public String movesWith;

        /** This is the start of the full message, on one line. */
        public String message;

        public String fullMessage;
        /** Holds the answer, in Base64, if the test was ended by {@code probe.Actual}. */
        public String actual;
        /** Holds the root cause, and the frames between it and the test. */
        public final List<String> trace = new ArrayList<>();
    }

    /** The last frame of a run. */
    public static final class End {
        /** Says what went wrong outside any test, and so why some may have no outcome. */
        public String problem;
        /** The run stopped after the last outcome, since that test left this JVM unfit for more. */
        public boolean spoiled;
        /** Holds JaCoCo's execution data, in Base64. */
        public String exec;
    }
}
