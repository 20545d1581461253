package dev.mocklesstester.core.engine;

import com.google.gson.annotations.SerializedName;
import java.util.List;

/** How many of the mutants of one class some tests kill, and which survive. */
public final class Mutation {
    public int total;
    public int killed;
    public boolean isLowerBound;
    public List<Survivor> survivors = List.of();

    public Score score() {
        return new Score(total, killed, isLowerBound);
    }

    /** The counts of a {@link Mutation} without its survivors, so that classes can be added up. */
    public static final class Score {
        public final int total;
        public final int killed;
        public final boolean isLowerBound;

        public Score(int total, int killed, boolean isLowerBound) {
            this.total = total;
            this.killed = killed;
            this.isLowerBound = isLowerBound;
        }

        public Score plus(Score other) {
            return new Score(total + other.total, killed + other.killed, isLowerBound || other.isLowerBound);
        }
    }

    public static final class Survivor {
        @SerializedName("class")
        public String className;

        public String method;
        public int line;
        public String change;
        public Status status = Status.ALIVE;
    }

    /** Why a mutant does not count as killed. */
    public enum Status {
        /** The tests that reach it pass all the same. */
        ALIVE,
        /** No test runs its line. The engine calls such a mutant alive, and the report tells the two apart. */
        UNCOVERED,
        /** It has not been run against every test that could kill it. */
        UNTRIED
    }
}
