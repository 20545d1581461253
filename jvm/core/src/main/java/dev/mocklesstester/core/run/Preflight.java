package dev.mocklesstester.core.run;

import com.google.gson.JsonObject;
import dev.mocklesstester.core.BuildTool;
import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.engine.Engine;
import dev.mocklesstester.core.engine.Request;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.options.Option;
import dev.mocklesstester.core.options.Options;
import dev.mocklesstester.core.project.JavacSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Finds what would stop a run, before any test is run. The options and the framework were checked on reading. */
final class Preflight {
    private static final int NEWEST_JDK = 25;

    private Preflight() {}

    static void checkBuild(Job job) {
        checkJdk(job);
        checkBaselineExec(job);
        if (!job.project().testSourceRoots.contains(job.outputDir())) {
            job.console()
                    .warn(job.display(job.outputDir()) + " is not a test source root, so the build will not run"
                            + " the tests written there until you add it as one.");
        }
    }

    static void checkBaselineExec(Job job) {
        Path exec = job.path(Option.BASELINE_EXEC).orElse(null);
        if (exec != null && !Files.isRegularFile(exec)) {
            throw new MocklessException("{option:baselineExec} names " + exec + ", which is not a file."
                    + " Run the tests with JaCoCo first, or remove the option to have them run now.");
        }
    }

    static void checkUnsharded(Job job, String goal) {
        if (job.options().find(Option.SHARD).isPresent()) {
            throw new MocklessException(goal + " is not split into shards, but {option:shard} is set. Leave it out.");
        }
    }

    /** Checks that the API key and the prompt folder that the options name exist. It contacts no server. */
    static void checkModel(Job job) {
        if (!job.options().usesModel()) {
            return;
        }
        if (job.tool() != BuildTool.MAVEN
                && job.options().find(Option.SERVER_ID).isPresent()) {
            throw new MocklessException("{option:llm.serverId} names a server in Maven's settings.xml, which Gradle"
                    + " does not read. Put the key into a variable, and name that in {option:llm.apiKeyEnv}.");
        }
        String name = job.options().find(Option.API_KEY_ENV).orElse(null);
        if (name != null && job.key().isEmpty()) {
            // Do not print a value that does not look like a variable's name, since it may be the key itself.
            String variable = name.matches("[A-Z0-9_]+") ? name : "a variable";
            throw new MocklessException("{option:llm.apiKeyEnv} names " + variable + ", which is not set or is empty."
                    + " Put the key into it, or pass {option:engine=search} to do without the model.");
        }
        Path folder = job.promptDir().orElse(null);
        if (folder != null && !Files.isDirectory(folder)) {
            throw new MocklessException("{option:llm.promptDir} names " + folder + ", which is not a folder."
                    + " Correct it, or remove the option to use the built-in prompts.");
        }
    }

    static void checkJdk(Job job) {
        Path home = job.project().javaHome;
        if (Stream.of("javac", "javac.exe").noneMatch(name -> Files.isRegularFile(home.resolve("bin/" + name)))) {
            throw new MocklessException("The tests run on " + home + ", which has no compiler. Point JAVA_HOME, or the"
                    + " build's toolchain, at a full JDK.");
        }
        int version = JavacSettings.versionOf(home);
        if (version > NEWEST_JDK) {
            job.console()
                    .warn("The tests run on JDK " + version + ", and this version of MocklessTester knows " + NEWEST_JDK
                            + " and older. If its JVMs do not start, upgrade it or use an older toolchain.");
        }
    }

    /** Has the engine check the selected classes and the model's connection. Returns false to skip the module. */
    static boolean findsClasses(Job job) {
        return findsClasses(job, job.options().usesModel());
    }

    /** Does the same for a goal that never asks a model, and so must not contact one. */
    static boolean findsClassesWithoutModel(Job job) {
        return findsClasses(job, false);
    }

    static String noClassSelected(Job job) {
        return "Skipped, as no class of " + job.project().name + " is selected";
    }

    private static boolean findsClasses(Job job, boolean usesModel) {
        Options options = job.options();
        boolean selects = !options.get(Option.CLASSES).isEmpty()
                || !options.get(Option.EXCLUDE).isEmpty()
                || options.find(Option.SINCE).isPresent();
        if (!selects && !usesModel) {
            return true;
        }
        Engine.run(
                job, usesModel ? Request.preflight(job) : Request.preflight(job).withoutModel());
        int classes = Json.read(job.work().preflight(), JsonObject.class)
                .get("classes")
                .getAsInt();
        // A shard runs even with no classes, or the aggregate goal would report its result as missing.
        if (classes > 0
                || job.project().otherSourceRoots.isEmpty()
                || options.find(Option.SHARD).isPresent()) {
            return true;
        }
        job.console().info(noClassSelected(job));
        return false;
    }
}
