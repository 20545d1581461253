package dev.mocklesstester.core.job;

/** Why a class got no tests, and what to do about it. {@code docs/report.md} lists the codes. */
public final class Skip {
    public final String code;
    public final String reason;
    public final String nextStep;

    public Skip(String code, String reason, String nextStep) {
        this.code = code;
        this.reason = reason;
        this.nextStep = nextStep;
    }
}
