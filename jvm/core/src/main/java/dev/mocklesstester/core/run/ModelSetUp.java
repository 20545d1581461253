package dev.mocklesstester.core.run;

import dev.mocklesstester.core.BuildTool;
import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.options.Option;
import java.nio.file.Files;

/** Checks the key and folder that the model's options name, before the existing tests are run. It asks no server. */
final class ModelSetUp {
    private ModelSetUp() {}

    static void check(Job job) {
        if (!job.options().usesModel()) {
            return;
        }
        if (job.tool() != BuildTool.MAVEN
                && job.options().find(Option.SERVER_ID).isPresent()) {
            throw new MocklessException("{option:llm.serverId} names a server in Maven's settings.xml, which Gradle"
                    + " does not read. Put the key into a variable, and name that in {option:llm.apiKeyEnv}.");
        }
        job.options()
                .find(Option.API_KEY_ENV)
                .filter(name -> job.key().isEmpty())
                .ifPresent(name -> {
                    // Do not print a value that does not look like a variable's name, since it may be the key itself.
                    String variable = name.matches("[A-Z0-9_]+") ? name : "a variable";
                    throw new MocklessException(
                            "{option:llm.apiKeyEnv} names " + variable + ", which is not set or is empty."
                                    + " Put the key into it, or pass {option:engine=search} to do without the model.");
                });
        job.promptDir().filter(folder -> !Files.isDirectory(folder)).ifPresent(folder -> {
            throw new MocklessException("{option:llm.promptDir} names " + folder + ", which is not a folder."
                    + " Correct it, or remove the option to use the built-in prompts.");
        });
    }
}
