package dev.mocklesstester.it;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** One run of Maven, Gradle or another tool, and the processes that it was seen to start. */
final class Build {
    /** These end a hang; they are far above what any run needs. */
    private static final Duration PATIENCE = Duration.ofMinutes(20);

    private static final Duration PATIENCE_WITH_ORPHANS = Duration.ofSeconds(30);
    private static final Pattern TOTAL = Pattern.compile("(?m)Tests run: (\\d+), Failures: 0, Errors: 0, Skipped: 0$");

    private final Process process;
    private final Path log;
    private final Set<ProcessHandle> started = new HashSet<>();

    Build(ProcessBuilder builder, Path log) throws IOException {
        this.log = log;
        process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    }

    Build succeed() {
        assertEquals(0, exitStatus(), this::output);
        return this;
    }

    Build fail() {
        assertNotEquals(0, exitStatus(), this::output);
        return this;
    }

    /** Waits until a process of the build has been busy for that long. */
    Build awaitWork(Duration busy) {
        BooleanSupplier working = () -> process.descendants()
                .anyMatch(
                        it -> it.info().totalCpuDuration().orElse(Duration.ZERO).compareTo(busy) > 0);
        if (!watchUntil(() -> !process.isAlive() || working.getAsBoolean(), PATIENCE) || !process.isAlive()) {
            throw new AssertionError(
                    "No process of the build became busy:\n" + kill(true).output());
        }
        return this;
    }

    void awaitOutput(String text) {
        watchUntil(() -> !process.isAlive() || output().contains(text), PATIENCE);
        Text.assertHas(output(), text);
    }

    /** Ends a server, and what it started. */
    void end() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        kill(true);
    }

    /** Signals the build's own process, and none of those that it started. */
    Build kill(boolean forcibly) {
        if (forcibly) {
            process.destroyForcibly();
        } else {
            process.destroy();
        }
        return fail();
    }

    long pid() {
        return process.pid();
    }

    /** The processes of the build that outlive it. They are killed once they have been counted. */
    List<String> survivors() {
        watchUntil(() -> started.stream().noneMatch(Build::isRunning), PATIENCE_WITH_ORPHANS);
        List<String> survivors = started.stream()
                .filter(Build::isRunning)
                .map(it -> it.info().toString())
                .collect(Collectors.toList());
        started.forEach(ProcessHandle::destroyForcibly);
        return survivors;
    }

    int processesSeen() {
        return started.size();
    }

    /** Surefire's count, provided that every test passed. */
    int testsPassed() {
        Matcher total = TOTAL.matcher(output());
        return total.find() ? Integer.parseInt(total.group(1)) : 0;
    }

    String output() {
        try {
            return new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private int exitStatus() {
        if (!watchUntil(() -> !process.isAlive(), PATIENCE)) {
            started.forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
            throw new AssertionError("The build did not end:\n" + output());
        }
        return process.exitValue();
    }

    private boolean watchUntil(BooleanSupplier condition, Duration patience) {
        Instant deadline = Instant.now().plus(patience);
        while (Instant.now().isBefore(deadline)) {
            process.descendants().forEach(started::add);
            if (condition.getAsBoolean()) {
                return true;
            }
            LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
        }
        return false;
    }

    /** In a container whose first process reaps no orphans, a dead one stays listed, but without its command. */
    private static boolean isRunning(ProcessHandle process) {
        return process.isAlive() && process.info().command().isPresent();
    }
}
