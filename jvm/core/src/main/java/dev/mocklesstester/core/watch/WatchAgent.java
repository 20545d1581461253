package dev.mocklesstester.core.watch;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Runs inside the build's test JVM, and halts that when a test hangs or the time is up. It goes by the threads' stacks,
 * so it works with any runner and framework. Its jar holds this one class, which therefore uses only the JDK.
 */
public final class WatchAgent implements Runnable {
    static final String SETTINGS = "settings.properties";
    static final String PATIENCE = "patienceMillis";
    static final String DEADLINE = "deadlineMillis";
    static final String TEST_CLASSES = "testClasses";

    /** The file that a JVM leaves when the agent halts it. It names the tests that were running. */
    static final String STOPPED = "stopped";

    private static final long TICK_MILLIS = 250;

    private final Thread runner = Thread.currentThread();
    private final Path stopped;
    private final long patienceNanos;
    private final long deadline;
    private final Set<String> testClasses;
    private final Set<Integer> stacksSeen = new HashSet<>();
    private SortedSet<String> running = new TreeSet<>();

    private WatchAgent(Path folder, Properties settings) {
        stopped = folder.resolve(STOPPED);
        patienceNanos = (long) (Long.parseLong(settings.getProperty(PATIENCE)) * 1e6);
        deadline = Long.parseLong(settings.getProperty(DEADLINE));
        testClasses =
                new HashSet<>(Arrays.asList(settings.getProperty(TEST_CLASSES).split(",")));
    }

    /** Starts the watching thread, unless the folder holds no settings. */
    public static void premain(String folder) throws IOException {
        Path file = Path.of(folder, SETTINGS);
        if (!Files.exists(file)) {
            return;
        }
        Properties settings = new Properties();
        try (Reader reader = Files.newBufferedReader(file)) {
            settings.load(reader);
        }
        // Use another thread group, since a test that counts the threads of its own group must not find this one.
        ThreadGroup system = Thread.currentThread().getThreadGroup().getParent();
        Thread thread = new Thread(system, new WatchAgent(Path.of(folder), settings), "mocklesstester-watch");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void run() {
        long lastProgress = System.nanoTime();
        // Halt as soon as any of the runner's JVMs has halted, since it may have several or start new ones.
        while (!Files.exists(stopped)) {
            if (hasProgressed(Thread.getAllStackTraces())) {
                lastProgress = System.nanoTime();
            }
            if (System.nanoTime() - lastProgress > patienceNanos || System.currentTimeMillis() > deadline) {
                report();
                break;
            }
            try {
                Thread.sleep(TICK_MILLIS);
            } catch (InterruptedException byATest) {
                // Keep watching. A test may interrupt every thread, and does not mean this one.
            }
        }
        ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
        Runtime.getRuntime().halt(1);
    }

    /** Returns whether other tests are running than before. Between tests, any new stack counts as progress. */
    private boolean hasProgressed(Map<Thread, StackTraceElement[]> stacks) {
        SortedSet<String> before = running;
        running = new TreeSet<>();
        stacks.forEach((thread, stack) -> noteTestIn(stack, thread == runner));
        if (!running.isEmpty() || !before.isEmpty()) {
            return !running.equals(before);
        }
        boolean isNew = false;
        for (StackTraceElement[] stack : stacks.values()) {
            isNew |= stacksSeen.add(Arrays.hashCode(stack));
        }
        return isNew;
    }

    /**
     * Notes the test on this stack. On other threads than the runner's, only a method that was called by reflection
     * counts, so that a server thread which a test has started is not taken for a test.
     */
    private void noteTestIn(StackTraceElement[] stack, boolean isRunner) {
        for (int i = stack.length - 2; i >= 0; i--) {
            if (testClasses.contains(stack[i].getClassName())) {
                String caller = stack[i + 1].getClassName();
                if (isRunner || caller.startsWith("jdk.internal.reflect.") || caller.startsWith("java.lang.invoke.")) {
                    running.add(stack[i].getClassName() + "#" + stack[i].getMethodName());
                }
                return;
            }
        }
    }

    private void report() {
        try {
            Files.write(stopped, running);
        } catch (IOException e) {
            // Halt all the same. The runner then reports only that its JVM has ended, and names no test.
        }
    }
}
