package dev.mocklesstester.gradle;

import dev.mocklesstester.core.run.Budget;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.gradle.api.services.BuildService;
import org.gradle.api.services.BuildServiceParameters;

/**
 * The build's clock, and its count of searches. Sibling projects may load the plugin in different class loaders, so they
 * reach the one instance only through JDK types.
 */
public abstract class SearchTurns
        implements BuildService<BuildServiceParameters.None>, Supplier<Map.Entry<Instant, Integer>> {
    private final Instant start = Instant.now();
    private final AtomicInteger taken = new AtomicInteger();

    static Budget take(BuildService<?> service, int modules) {
        Map.Entry<?, ?> turn = (Map.Entry<?, ?>) ((Supplier<?>) service).get();
        return new Budget(
                Duration.between((Instant) turn.getKey(), Instant.now()), modules - (Integer) turn.getValue());
    }

    /** When the build started, and how many searches came before this one. */
    @Override
    public Map.Entry<Instant, Integer> get() {
        return Map.entry(start, taken.getAndIncrement());
    }
}
