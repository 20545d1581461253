package dev.mocklesstester.core.before;

import dev.mocklesstester.core.io.Disk;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs git in one folder. */
final class Git {
    /** Git sets these for its hooks. They would send a command that is meant for our copy to the user's repository. */
    static final Set<String> LOCATION_VARIABLES = Set.of(
            "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX");

    /** No hook is to run, and an index of ours is to be one plain file that lists all of a commit. */
    private static final List<String> SETTINGS = List.of(
            "core.hooksPath=/dev/null",
            "core.fsmonitor=false",
            "core.splitIndex=false",
            "core.sparseCheckout=false",
            "index.sparse=false",
            "submodule.recurse=false");

    private final Path folder;
    private final Map<String, String> variables;

    Git(Path folder) {
        this(folder, Map.of());
    }

    private Git(Path folder, Map<String, String> variables) {
        this.folder = folder;
        this.variables = variables;
    }

    /** Gives a git that reads and writes this index in place of the user's. */
    Git withIndex(Path index) {
        return new Git(folder, Map.of("GIT_INDEX_FILE", index.toString()));
    }

    /** Runs a command that has been given {@code -z}, and returns the items that it prints. */
    List<String> list(String... arguments) throws Failure {
        return Stream.of(run(arguments).split("\0"))
                .filter(item -> !item.isEmpty())
                .collect(Collectors.toList());
    }

    String run(String... arguments) throws Failure {
        ProcessBuilder command = new ProcessBuilder("git", "--no-optional-locks").directory(folder.toFile());
        SETTINGS.forEach(setting -> command.command().addAll(List.of("-c", setting)));
        command.command().addAll(List.of(arguments));
        command.environment().keySet().removeAll(LOCATION_VARIABLES);
        command.environment().putAll(variables);
        try {
            // The complaints go to a file, since a second pipe could fill up while we read the first.
            Path complaints = Files.createTempFile("mockless-", ".log");
            try {
                Process git = command.redirectError(complaints.toFile()).start();
                git.getOutputStream().close();
                String output = new String(git.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
                if (git.onExit().join().exitValue() != 0) {
                    throw new Failure(
                            Disk.readText(complaints).lines().findFirst().orElse(""));
                }
                return output;
            } finally {
                Files.delete(complaints);
            }
        } catch (IOException e) {
            throw new Failure("git does not start (" + e.getMessage() + ")");
        }
    }

    /** Its message is the first line of git's complaint, which may be empty. */
    static final class Failure extends Exception {
        private static final long serialVersionUID = 1L;

        Failure(String complaint) {
            super(complaint.replaceFirst("\\.$", ""));
        }
    }
}
