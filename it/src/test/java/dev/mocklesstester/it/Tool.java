package dev.mocklesstester.it;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The same steps in either build tool. An option is {@code NAME=VALUE}, or an argument if it starts with a dash. */
enum Tool {
    MAVEN,
    GRADLE;

    private static final Path INIT_SCRIPT =
            Path.of("../scripts/mockless.init.gradle").toAbsolutePath();

    Build generate(Project project, String... options) throws IOException {
        return start(project, options).succeed();
    }

    Build start(Project project, String... options) throws IOException {
        return start("generate", "mocklessGenerate", project, options);
    }

    Build aggregate(Project project, String... options) throws IOException {
        return start("aggregate", "mocklessAggregate", project, options);
    }

    Build refresh(Project project, String... options) throws IOException {
        return start("refresh", "mocklessRefresh", project, options).succeed();
    }

    Build diff(Project project, String... options) throws IOException {
        return start("diff", "mocklessDiff", project, options);
    }

    Build check(Project project, String... options) throws IOException {
        return start("check", "mocklessCheck", project, cached(options));
    }

    Build gaps(Project project, String... options) throws IOException {
        return start("gaps", "mocklessGaps", project, cached(options));
    }

    private String[] cached(String... options) {
        Stream<String> flag = this == GRADLE ? Stream.of("--configuration-cache") : Stream.empty();
        return Stream.concat(Stream.of(options), flag).toArray(String[]::new);
    }

    /** A Gradle build that does not declare the plugin gets it from the init script. */
    private Build start(String goal, String task, Project project, String... options) throws IOException {
        if (this == MAVEN) {
            return project.start(goal, options);
        }
        List<String> arguments = new ArrayList<>(List.of(task));
        Path settings = project.path("settings.gradle.kts");
        if (!Files.exists(settings) || !Files.readString(settings).contains("pluginManagement")) {
            arguments.addAll(List.of("--init-script", INIT_SCRIPT.toString()));
        }
        Stream.of(options)
                .map(it -> it.startsWith("-") ? it : "-Pmockless." + it)
                .forEach(arguments::add);
        return project.warmGradle(arguments);
    }

    /** The user's own build, without the plugin's goal. */
    Build assertGreen(Project project, String... arguments) throws IOException {
        List<String> all = new ArrayList<>(List.of("test"));
        all.addAll(List.of(arguments));
        return (this == MAVEN ? project.maven(all) : project.warmGradle(all)).succeed();
    }

    Report report(Project project) throws IOException {
        return report(project, ".");
    }

    Report report(Project project, String module) throws IOException {
        return new Report(workDir(project, module));
    }

    Path workDir(Project project, String module) {
        return project.path(module + (this == MAVEN ? "/target" : "/build") + "/mocklesstester");
    }
}
