package dev.mocklesstester.core.job;

/** Why a class got no tests, and what to do about it. */
public final class Skip {
    public final SkipCode code;
    public final String reason;
    public final String nextStep;

    public Skip(SkipCode code, String reason, String nextStep) {
        this.code = code;
        this.reason = reason;
        this.nextStep = nextStep;
    }
}
