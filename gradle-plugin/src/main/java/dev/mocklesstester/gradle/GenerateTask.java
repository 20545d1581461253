package dev.mocklesstester.gradle;

import dev.mocklesstester.core.run.Steps;
import org.gradle.api.DefaultTask;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.options.Option;

/** The last step of generating, and the task that users name. It writes the verified tests, and reports. */
@UntrackedTask(because = "its results belong to one run")
public abstract class GenerateTask extends DefaultTask implements Step {
    @Internal
    @Option(option = "classes", description = "Comma-separated globs over class names, or Class#method.")
    public abstract Property<String> getClasses();

    @TaskAction
    public void apply() {
        Step.run(this, Steps::apply);
    }
}
