package dev.mocklesstester.core.run;

import java.time.Duration;
import java.util.OptionalDouble;

/** A module's share of {@code maxMinutes}. What one module leaves unused goes to those after it. */
public final class Budget {
    /** The rest is kept for verifying and reporting. */
    private static final double SEARCH_SHARE = 0.9;

    private final Duration spent;
    private final int modulesLeft;
    private final Spending spending;

    /** @param modulesLeft the modules that have yet to search, this one included */
    public Budget(Duration spent, int modulesLeft, Spending spending) {
        this.spent = spent;
        this.modulesLeft = Math.max(1, modulesLeft);
        this.spending = spending;
    }

    Spending spending() {
        return spending;
    }

    OptionalDouble searchSeconds(double maxMinutes) {
        if (maxMinutes == 0) {
            return OptionalDouble.empty();
        }
        double left = Math.max(0, maxMinutes * 60 - spent.toMillis() / 1000.0);
        return OptionalDouble.of(left / modulesLeft * SEARCH_SHARE);
    }
}
