package dev.mocklesstester.core.watch;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mocklesstester.core.job.WorkFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TestWatchTest {
    private static final String RUNNER =
            "public class Runner { public static void main(String[] tests) throws Exception {"
                    + " for (String test : tests) { CalcTest.class.getDeclaredMethod(test).invoke(null); } } }"
                    + " class CalcTest {"
                    + " static void passes() {}"
                    + " static void serves() { Thread server = new Thread(CalcTest::waits); server.setDaemon(true); server.start(); }"
                    + " static void waits() { new java.util.concurrent.Semaphore(0).acquireUninterruptibly(); }"
                    + " static void spins() { while (true) { passes(); } } }";

    @TempDir
    static Path root;

    @BeforeAll
    static void compileTheRunner() throws IOException {
        Path source = Files.writeString(root.resolve("Runner.java"), RUNNER);
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, source.toString()));
    }

    @Test
    void aTestThatHangsIsStoppedAndNamedAndAThreadThatAnotherLeftIsNot() {
        assertEquals(
                Optional.of("CalcTest#spins hangs, and was stopped after 3 s."
                        + " If it is only slow, raise {option:maxMinutes}."),
                run(Duration.ofSeconds(3), Long.MAX_VALUE, "serves", "spins"));
    }

    @Test
    void theDeadlineStopsARunAndTheNextRunStartsAfresh() {
        String stopped = run(Duration.ofHours(1), 0, "waits").orElseThrow();

        assertEquals(" was stopped, as the run's time was up.", stopped.substring(stopped.indexOf(" was")));
        assertEquals(Optional.empty(), run(Duration.ofHours(1), Long.MAX_VALUE, "passes"));
    }

    private static Optional<String> run(Duration patience, long deadline, String... tests) {
        WorkFolder work = new WorkFolder(root.resolve("target"));
        ProcessBuilder java = new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java", TestWatch.agentArgument(work), "-cp", ".", "Runner");
        java.command().addAll(List.of(tests));
        return new TestWatch(work, patience, deadline).during(List.of("CalcTest"), () -> {
            try {
                int status = java.directory(root.toFile()).start().waitFor();
                return status == 0 ? Optional.empty() : Optional.of("The JVM ended with " + status);
            } catch (IOException | InterruptedException e) {
                throw new AssertionError(e);
            }
        });
    }
}
