package dev.mocklesstester.fork.gate.run;

import com.sun.management.ThreadMXBean;
import dev.mocklesstester.fork.driver.Driver;
import dev.mocklesstester.fork.driver.Framework;
import dev.mocklesstester.fork.driver.PlainDriver;
import dev.mocklesstester.fork.gate.Command;
import dev.mocklesstester.fork.gate.Reply;
import dev.mocklesstester.fork.gate.run.ClassFiles.Reporting;
import dev.mocklesstester.fork.load.ClassPath;
import dev.mocklesstester.guard.Rewriter;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Runs the methods of one test class at a time. It announces each test before it starts, so that the engine, which
 * keeps the time and can kill this process, knows which one hung.
 */
public final class TestRunner {
    /** A quick test is run up to this many times, since a value that is left to chance differs only in some runs. */
    private static final int REPEATS = 24;

    /** Even a slow test runs twice, so that it sees {@code Set.of} iterate in both directions. */
    private static final int MIN_REPEATS = 2;

    private static final long REPEAT_NANOS = TimeUnit.MILLISECONDS.toNanos(4);

    /** Tests that are run alone get a loader each until this many bytes of classes are defined. The rest share one. */
    private static final long BYTES_FOR_OWN_LOADERS = 1 << 20;

    /** A test that allocates more than this may exhaust the heap of another build, or of a mutation run. */
    private static final long MOST_MEGABYTES = 256;

    private final Consumer<Reply> engine;
    private final Framework framework;
    private final Coverage coverage = new Coverage();
    private final RunnerStreams streams = new RunnerStreams();
    private final SetOrder setOrder = new SetOrder();
    private final ClassFiles classFiles;
    private final DatabaseLoader databaseLoader;

    public TestRunner(Command.RunnerSettings settings, Consumer<Reply> engine) throws IOException {
        this.engine = engine;
        framework = settings.framework;
        List<Path> classDirs = settings.classDirs.stream().map(Path::of).collect(Collectors.toList());
        classFiles = new ClassFiles(new ClassPath(settings.classpath), classDirs, coverage);
        databaseLoader = new DatabaseLoader(classFiles);
    }

    public Reply.End run(Command.Run run) throws IOException, ReflectiveOperationException {
        Map<String, byte[]> classes = new HashMap<>();
        run.classes.forEach((name, base64) -> {
            byte[] bytes = Base64.getDecoder().decode(base64);
            boolean soften = run.mode != Command.Mode.junit && name.equals(run.testClass);
            classes.put(name.replace('.', '/'), Rewriter.rewrite(soften ? SoftAssertions.apply(bytes) : bytes));
        });
        switch (run.mode) {
            case junit:
                return runTogether(run, classes);
            case scenarios:
                return runInScenarios(run, classes);
            default:
                return runOneByOne(run, classes);
        }
    }

    private Reply.End runInScenarios(Command.Run run, Map<String, byte[]> classes) throws ReflectiveOperationException {
        Supplier<TestLoader> loaders = () -> new TestLoader(classFiles, classes, Reporting.COMPARISONS);
        Driver driver = driverFor(loaders.get().loadClass(run.testClass));
        return new ScenarioCheck(this, run.testClass, driver, loaders).check(run.methods);
    }

    private Driver driverFor(Class<?> testClass) throws ReflectiveOperationException {
        return PlainDriver.canRun(testClass) ? new PlainDriver() : classFiles.classPath.driver(framework);
    }

    private Reply.End runTogether(Command.Run run, Map<String, byte[]> classes)
            throws IOException, ReflectiveOperationException {
        Driver driver = classFiles.classPath.driver(framework);
        TestLoader loader = new TestLoader(classFiles, classes, Reporting.COVERAGE);
        Reply.End end = new Reply.End();
        try {
            GuardedRun guarded = new GuardedRun(loader.loadClass(run.testClass), streams, this::announce, this::report);
            guarded.run(driver, run.methods);
            end.problem = guarded.problem;
            end.spoiled = guarded.jvmSpoiled;
        } finally {
            end.exec = Base64.getEncoder().encodeToString(coverage.take());
            loader.discard();
        }
        return end;
    }

    private Reply.End runOneByOne(Command.Run run, Map<String, byte[]> classes) throws ReflectiveOperationException {
        Reply.End end = new Reply.End();
        String database = DatabaseLoader.databaseOf(classes);
        TestLoader loader = database == null
                ? new TestLoader(classFiles, classes, Reporting.NOTHING)
                : databaseLoader.take(database, classes);
        boolean alone = run.mode == Command.Mode.alone;
        long spent = 0;
        try {
            Driver driver = driverFor(loader.loadClass(run.testClass));
            for (String method : run.methods) {
                GuardedRun guarded = runOne(driver, loader.loadClass(run.testClass), method, alone ? 1 : REPEATS);
                if (guarded.merged != null) {
                    report(guarded.merged);
                }
                end.problem = end.problem != null ? end.problem : guarded.problem;
                if (guarded.jvmSpoiled) {
                    end.spoiled = true;
                    break;
                }
                if (guarded.loaderSpoiled || alone && database == null && spent < BYTES_FOR_OWN_LOADERS) {
                    spent += loader.bytesDefined();
                    loader.discard();
                    loader = new TestLoader(classFiles, classes, Reporting.NOTHING);
                }
            }
        } finally {
            if (database == null) {
                loader.discard();
            } else {
                databaseLoader.keep(loader);
            }
        }
        return end;
    }

    /** Tells the engine that a test starts, and runs it up to {@code repeats} times. */
    GuardedRun runOne(Driver driver, Class<?> testClass, String method, int repeats)
            throws ReflectiveOperationException {
        GuardedRun guarded = new GuardedRun(testClass, streams);
        announce(method);
        guarded.run(driver, List.of(method));
        // Only repeats are timed and have their memory measured, since the first run also loads classes.
        long deadline = System.nanoTime() + REPEAT_NANOS;
        for (int done = 1; done < repeats && guarded.isWorthRepeating(); done++) {
            if (done >= MIN_REPEATS && System.nanoTime() - deadline >= 0) {
                break;
            }
            setOrder.change();
            long before = allocatedBytes();
            guarded.run(driver, List.of(method));
            if (guarded.merged.leftBehind == null && (allocatedBytes() - before) >> 20 > MOST_MEGABYTES) {
                guarded.merged.leftBehind = "allocates more than " + MOST_MEGABYTES + " MB";
            }
        }
        return guarded;
    }

    @SuppressWarnings("deprecation") // The successors of getId need JDK 14 and 19.
    private static long allocatedBytes() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        return threads.getThreadAllocatedBytes(Thread.currentThread().getId());
    }

    private void announce(String method) {
        Reply reply = new Reply();
        reply.started = method;
        engine.accept(reply);
    }

    void report(Reply.Outcome outcome) {
        Reply reply = new Reply();
        reply.finished = outcome;
        engine.accept(reply);
    }
}
