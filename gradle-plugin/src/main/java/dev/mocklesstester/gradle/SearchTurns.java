package dev.mocklesstester.gradle;

import dev.mocklesstester.core.job.Budget;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.gradle.api.Project;
import org.gradle.api.provider.Provider;
import org.gradle.api.services.BuildService;
import org.gradle.api.services.BuildServiceParameters;

/**
 * Holds the build's start time, its count of searches and what they spent on a model. Sibling projects may load the
 * plugin in different class loaders, so they reach the one instance only through JDK types.
 */
public abstract class SearchTurns implements BuildService<BuildServiceParameters.None>, Supplier<List<Object>> {
    private final Instant start = Instant.now();
    private final AtomicInteger taken = new AtomicInteger();
    private final Object spent = Budget.untouched();

    /** Registers the service, which lets only one task use it at a time, since a search takes all cores. */
    static Provider<SearchTurns> of(Project project) {
        return project.getGradle()
                .getSharedServices()
                .registerIfAbsent("mocklessSearchTurns", SearchTurns.class, spec -> spec.getMaxParallelUsages()
                        .set(1));
    }

    static Budget take(BuildService<?> service, int modules) {
        List<?> turn = (List<?>) ((Supplier<?>) service).get();
        return new Budget((Instant) turn.get(0), () -> modules - (Integer) turn.get(1), turn.get(2));
    }

    /** Returns when the build started, how many searches came before this one, and what they have spent. */
    @Override
    public List<Object> get() {
        return List.of(start, taken.getAndIncrement(), spent);
    }
}
