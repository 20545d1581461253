package dev.mocklesstester.core.run;

import dev.mocklesstester.core.io.Json;
import java.nio.file.Files;
import java.util.concurrent.atomic.DoubleAdder;

/** The tokens and money that the modules of one build have spent so far. */
public final class Spending {
    private final DoubleAdder tokens;
    private final DoubleAdder cost;

    /** @param shared from {@link #nothing}, kept by the plugin for as long as the build lasts */
    public Spending(Object shared) {
        tokens = ((DoubleAdder[]) shared)[0];
        cost = ((DoubleAdder[]) shared)[1];
    }

    /** Made of JDK types, since sibling modules may load this class through different loaders. */
    public static Object nothing() {
        return new DoubleAdder[] {new DoubleAdder(), new DoubleAdder()};
    }

    public long tokens() {
        return tokens.longValue();
    }

    public double cost() {
        return cost.sum();
    }

    void addThatOf(WorkFolder work) {
        if (Files.exists(work.modelUsage())) {
            ModelUsage usage = Json.read(work.modelUsage(), ModelUsage.class);
            tokens.add(usage.inputTokens + usage.outputTokens);
            cost.add(usage.cost == null ? 0 : usage.cost);
        }
    }
}
