package dev.mocklesstester.core.watch;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.Wording;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.Deadline;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.WorkFolder;
import dev.mocklesstester.core.options.Option;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Supplier;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;

/** Puts limits on a run of the build's test runner, through the {@link WatchAgent} in its JVMs. */
public final class TestWatch {
    /** The limit for a single test is never lower than this, however small {@code maxMinutes} is. */
    private static final double LEAST_PATIENCE_SECONDS = 60;

    /** Beside generated tests, a test may take this many times as long as the slowest class did without them. */
    private static final double SLOWDOWN = 3;

    private final Path folder;
    private final Duration patience;
    private final long deadlineMillis;

    /** @param patience how long one test may take */
    TestWatch(WorkFolder work, Duration patience, long deadlineMillis) {
        this.folder = folderIn(work);
        this.patience = patience;
        this.deadlineMillis = deadlineMillis;
    }

    /** Sets no overall limit, but stops a single test that takes all of {@code maxMinutes}. */
    public static TestWatch ofExistingTests(Job job) {
        double limit = job.options().get(Option.MAX_MINUTES) * 60;
        double patience = limit == 0 ? Double.POSITIVE_INFINITY : Math.max(LEAST_PATIENCE_SECONDS, limit);
        return new TestWatch(job.work(), Duration.ofMillis((long) (patience * 1000)), Long.MAX_VALUE);
    }

    /** @param existingSeconds how long each existing test class took without ours */
    public static TestWatch ofVerification(Job job, Collection<Double> existingSeconds) {
        double patience =
                LEAST_PATIENCE_SECONDS + SLOWDOWN * existingSeconds.stream().reduce(0.0, Math::max);
        return new TestWatch(
                job.work(),
                Duration.ofMillis((long) (patience * 1000)),
                Deadline.of(job.work()).epochMillis());
    }

    /** Returns the JVM argument that adds the agent to a test JVM. The agent is idle outside {@link #during}. */
    public static String agentArgument(WorkFolder work) {
        Path jar = folderIn(work).resolve("watch.jar");
        Disk.writeAtomically(jar, agentJar());
        return "-javaagent:" + jar + "=" + folderIn(work);
    }

    /** Runs the tests under the limits. Returns why the run broke down or which test was stopped, if any. */
    public Optional<String> during(Collection<String> testClasses, Supplier<Optional<String>> run) {
        Path settings = folder.resolve(WatchAgent.SETTINGS);
        Path stopped = folder.resolve(WatchAgent.STOPPED);
        Disk.delete(stopped);
        Disk.writeText(settings, settingsFor(testClasses));
        try {
            Optional<String> breakdown = run.get();
            return Files.exists(stopped) ? Optional.of(describe(Disk.readText(stopped))) : breakdown;
        } finally {
            Disk.delete(settings);
        }
    }

    private String describe(String report) {
        List<String> tests = report.lines().collect(Collectors.toList());
        String subject = tests.isEmpty() ? "the test JVM, between two tests," : Wording.some(tests);
        if (System.currentTimeMillis() > deadlineMillis) {
            return subject + " was stopped, as the run's time was up.";
        }
        return subject + " hangs, and was stopped after " + patience.toSeconds()
                + " s. If it is only slow, raise {option:maxMinutes}.";
    }

    private String settingsFor(Collection<String> testClasses) {
        Properties settings = new Properties();
        settings.setProperty(WatchAgent.PATIENCE, Long.toString(patience.toMillis()));
        settings.setProperty(WatchAgent.DEADLINE, Long.toString(deadlineMillis));
        settings.setProperty(WatchAgent.TEST_CLASSES, String.join(",", testClasses));
        StringWriter text = new StringWriter();
        try {
            settings.store(text, null);
        } catch (IOException e) {
            throw MocklessException.io("write the limits of the test run", e);
        }
        return text.toString();
    }

    private static byte[] agentJar() {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().putValue("Premain-Class", WatchAgent.class.getName());
        String file = WatchAgent.class.getName().replace('.', '/') + ".class";
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JarOutputStream jar = new JarOutputStream(bytes, manifest);
                InputStream agent = WatchAgent.class.getResourceAsStream("/" + file)) {
            jar.putNextEntry(new JarEntry(file));
            agent.transferTo(jar);
        } catch (IOException e) {
            throw MocklessException.io("pack the agent that watches the tests", e);
        }
        return bytes.toByteArray();
    }

    private static Path folderIn(WorkFolder work) {
        return work.root().resolve("watch");
    }
}
