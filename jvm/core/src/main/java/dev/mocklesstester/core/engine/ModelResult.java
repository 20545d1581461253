package dev.mocklesstester.core.engine;

import java.util.List;
import java.util.Map;

/** What the model did for one class. {@code docs/report.md} describes the fields. */
public final class ModelResult {
    public int iterations;
    String stoppedBecause;
    int calls;
    int cachedCalls;
    long inputTokens;
    long outputTokens;
    boolean tokensAreEstimates;
    double seconds;
    Double tokensPerIteration;
    Double secondsPerIteration;
    Double tokensPerKeptTest;
    Double secondsPerKeptTest;
    public int testsWritten;
    public int passedAtOnce;
    public int passed;
    public int kept;
    Double firstPassRate;
    Double passRate;
    int compileFailures;
    int runtimeFailures;
    int ruleFailures;
    Map<String, Integer> caught;
    Map<String, Integer> repairedBy;
    int unrepaired;
    int recipesRetrieved;
    int justificationsRejected;
    int slicedMethods;
    int searchTestsFromModel;
    Ratio linesBefore;
    Ratio linesAfter;
    Ratio branchesBefore;
    Ratio branchesAfter;
    List<ComplexMethod> complexMethods;
    List<Repair> repairs;
    public List<Disagreement> disagreements = List.of();

    /** The model expected one value, and the code gave another. */
    public static final class Disagreement {
        public String test;
        boolean kept;
        public String expression;
        public String expected;
        public String actual;
    }

    private static final class ComplexMethod {
        String method;
        int complexity;
        Ratio lines;
        Ratio branches;
    }

    private static final class Repair {
        String test;
        String failure;
        String error;
        List<String> caught;
        String repairedBy;
        int recipesRetrieved;
        int justificationsRejected;
    }
}
