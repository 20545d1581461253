package dev.mocklesstester.core.job;

/** The usage of the model in one module. {@code Totals} in {@code native/llm} explains the fields. */
public final class ModelUsage {
    public String provider;
    public String name;
    public long calls;
    public long cachedCalls;
    public long failedCalls;
    public long inputTokens;
    public long outputTokens;
    long cachedTokens;
    public boolean estimated;

    /** The cost is null unless the user has configured prices. */
    public Double cost;

    double seconds;
    Stop stopped;

    private static final class Stop {
        String code;
        String message;
    }
}
