package dev.mocklesstester.gradle;

import java.util.Optional;
import org.gradle.api.Task;
import org.gradle.api.logging.StandardOutputListener;

/** Captures what a failing task prints. Compilers and checks print the lines at fault, but throw without them. */
final class TaskOutput {
    private TaskOutput() {}

    /** Runs the work. If it fails, returns what the task printed meanwhile, and the exception's message. */
    static Optional<String> ofFailure(Task task, Runnable work) {
        StringBuffer printed = new StringBuffer();
        StandardOutputListener listener = printed::append;
        task.getLogging().addStandardErrorListener(listener);
        try {
            work.run();
            return Optional.empty();
        } catch (RuntimeException e) {
            return Optional.of(printed + "\n" + e.getMessage());
        } finally {
            task.getLogging().removeStandardErrorListener(listener);
        }
    }
}
