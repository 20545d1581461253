package dev.mocklesstester.gradle;

import dev.mocklesstester.core.run.Steps;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.options.Option;

/** Shows what is known about a class. */
@UntrackedTask(because = "its results belong to one run")
public abstract class InspectTask extends ModelTask {
    @Internal
    @Option(option = "classes", description = "Comma-separated globs over class names, or Class#method.")
    public abstract Property<String> getClasses();

    @TaskAction
    public void inspect() {
        Step.reporting(() -> job().ifPresent(Steps::inspect));
    }
}
