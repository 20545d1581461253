package dev.mocklesstester.fork.suite;

import dev.mocklesstester.fork.driver.FirstFailure;
import dev.mocklesstester.fork.driver.Framework;
import dev.mocklesstester.fork.driver.FrameworkDriver;
import dev.mocklesstester.fork.mutant.Mutant;
import dev.mocklesstester.fork.mutant.MutantSwitch;
import dev.mocklesstester.fork.mutant.Mutants;
import dev.mocklesstester.fork.probe.Steps;
import dev.mocklesstester.fork.wire.Codes.Command;
import dev.mocklesstester.fork.wire.Codes.Status;
import dev.mocklesstester.fork.wire.Input;
import dev.mocklesstester.fork.wire.Output;
import dev.mocklesstester.guard.Channel;
import dev.mocklesstester.guard.Guard;
import dev.mocklesstester.guard.SuiteHost;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.analysis.IClassCoverage;
import org.jacoco.core.analysis.IMethodCoverage;
import org.jacoco.core.tools.ExecFileLoader;

/**
 * The main class of a JVM in which the project's tests that need a mocking agent or a container meet the mutants. It
 * holds the mutants of all targets at once, so that each Spring context starts only once. No generated code runs here.
 */
public final class Suite {
    private static final long UNLIMITED_STEPS = Long.MAX_VALUE / 2;

    private final Output out = new Output();
    private final Map<Framework, FrameworkDriver> drivers = new EnumMap<>(Framework.class);
    private SuiteLoader loader;

    private Suite() {}

    public static void main(String[] args) {
        Channel channel = Channel.open(args);
        Suite suite = new Suite();
        while (true) {
            suite.answer(new Input(channel.receive()));
            channel.send(suite.out.array(), suite.out.length());
        }
    }

    private void answer(Input in) {
        out.truncate(0);
        try {
            out.code(Status.DONE);
            Command command = in.code(Command.values());
            if (command == Command.OPEN) {
                open(in.texts(), in.text(), in.texts());
            } else if (command == Command.LIST_TESTS) {
                list(in);
            } else {
                FrameworkDriver driver = drivers.get(in.code(Framework.values()));
                String id = in.text();
                run(in, (testClass, listener) -> driver.runListed(testClass, id, listener));
            }
        } catch (IOException | ReflectiveOperationException | RuntimeException | Error e) {
            StringWriter trace = new StringWriter();
            e.printStackTrace(new PrintWriter(trace));
            out.truncate(0);
            out.code(Status.FAILED).text(trace.toString());
        }
    }

    /** Builds the mutants into the targets, and lists each with its class and whether the build ran its method. */
    private void open(List<String> classpath, String baselineExec, List<String> targets)
            throws IOException, ReflectiveOperationException {
        loader = new SuiteLoader(classpath);
        loader.setDefaultAssertionStatus(Suite.class.desiredAssertionStatus());
        Mutants mutants = Mutants.withoutMistakes(targets, loader::original);
        targets.forEach(name -> loader.replace(name, mutants.weave(name)));
        MutantSwitch.reset(mutants.list().size());
        Set<String> covered = coveredMethods(baselineExec, targets);
        out.i32(mutants.list().size());
        for (Mutant mutant : mutants.list()) {
            out.text(mutant.className());
            out.flag(covered.contains(mutant.className() + '#' + mutant.method() + mutant.descriptor()));
        }
        // The context loader is still ours, so JUnit's launcher finds none of the project's listeners.
        for (Framework framework : Framework.values()) {
            if (loader.has(framework)) {
                Object driver =
                        loader.loadClass(framework.driverClass).getConstructor().newInstance();
                drivers.put(framework, (FrameworkDriver) driver);
            }
        }
        SuiteHost.begin(loader);
    }

    private Set<String> coveredMethods(String baselineExec, List<String> targets) throws IOException {
        ExecFileLoader baseline = new ExecFileLoader();
        baseline.load(new File(baselineExec));
        CoverageBuilder coverage = new CoverageBuilder();
        Analyzer analyzer = new Analyzer(baseline.getExecutionDataStore(), coverage);
        for (String name : targets) {
            analyzer.analyzeClass(loader.original(name), name);
        }
        Set<String> covered = new HashSet<>();
        for (IClassCoverage type : coverage.getClasses()) {
            for (IMethodCoverage method : type.getMethods()) {
                if (method.getInstructionCounter().getCoveredCount() > 0) {
                    covered.add(type.getName() + '#' + method.getName() + method.getDesc());
                }
            }
        }
        return covered;
    }

    private void list(Input in) {
        Map<Framework, Map<String, String>> found = new EnumMap<>(Framework.class);
        run(in, (testClass, listener) -> {
            drivers.forEach((framework, driver) -> found.put(framework, driver.list(testClass)));
        });
        out.i32(found.values().stream().mapToInt(Map::size).sum());
        found.forEach((framework, tests) ->
                tests.forEach((id, name) -> out.code(framework).text(id).text(name)));
    }

    /** Reads which class to use, its step budget and the mutant to switch on, and reports how the action ended. */
    private void run(Input in, BiConsumer<Class<?>, FirstFailure> action) {
        String testClass = in.text();
        in.classFiles();
        FirstFailure failure = new FirstFailure();
        Thread.currentThread().setContextClassLoader(loader);
        Guard.takeTrip();
        MutantSwitch.takeInfected();
        Steps.grant(in.i32());
        MutantSwitch.activate(in.i32());
        try {
            action.accept(Class.forName(testClass, false, loader), failure);
        } catch (ClassNotFoundException | RuntimeException | Error e) {
            failure.failed(null, e);
        } finally {
            Thread.interrupted();
            MutantSwitch.activate(MutantSwitch.NONE);
        }
        boolean isOverBudget = failure.isOverBudget();
        long used = Steps.used();
        // A context's own threads go on between the tests.
        Steps.grant(UNLIMITED_STEPS);
        failure.writeEnding(out, Guard.takeTrip(), isOverBudget);
        out.i32((int) used).flag(false);
        int[] infected = MutantSwitch.takeInfected();
        out.i32(infected.length);
        Arrays.stream(infected).forEach(out::i32);
    }
}
