package dev.mocklesstester.core.job;

/** What a module's calls to the model took: {@code Totals} in {@code native/llm/src/lib.rs}. */
public final class ModelUsage {
    public String provider;
    public String name;
    public long calls;
    public long cachedCalls;
    public long failedCalls;
    public long inputTokens;
    public long outputTokens;
    public boolean estimated;

    /** Null without prices. */
    public Double cost;
}
