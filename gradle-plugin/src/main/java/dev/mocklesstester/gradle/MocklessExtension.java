package dev.mocklesstester.gradle;

import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Nested;

/** The {@code mockless} block. The core's option table gives the meanings; a test keeps this list equal to it. */
public interface MocklessExtension {
    ListProperty<String> getClasses();

    ListProperty<String> getExclude();

    Property<Number> getMaxMinutes();

    Property<Number> getSecondsPerClass();

    Property<Number> getExecutionsPerClass();

    Property<Number> getSeed();

    Property<Number> getWorkers();

    Property<String> getWorkerHeap();

    Property<Boolean> getSkip();

    Property<Boolean> getDryRun();

    Property<Boolean> getIgnoreExistingTests();

    RegularFileProperty getBaselineExec();

    Property<String> getTestSuffix();

    DirectoryProperty getOutputDir();

    Property<String> getTag();

    Property<Boolean> getFakes();

    ListProperty<String> getNeverCall();

    DirectoryProperty getStateDir();

    RegularFileProperty getNativeLibrary();

    @Nested
    Experimental getExperimental();

    interface Experimental {
        ListProperty<String> getWithout();
    }
}
