package dev.mocklesstester.fork.check;

import dev.mocklesstester.fork.driver.DirectDriver;
import dev.mocklesstester.fork.driver.Framework;
import dev.mocklesstester.fork.driver.FrameworkDriver;
import dev.mocklesstester.fork.mutant.MutantSwitch;
import dev.mocklesstester.fork.probe.Checked;
import dev.mocklesstester.fork.probe.Steps;
import dev.mocklesstester.fork.program.Recordings;
import dev.mocklesstester.guard.Guard;
import dev.mocklesstester.guard.Reads;
import dev.mocklesstester.guard.Scenario;
import dev.mocklesstester.guard.Source;
import dev.mocklesstester.guard.StaticState;
import dev.mocklesstester.guard.SuiteHost;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs tests in the order and the surroundings that the engine asks for, under the rules of {@link SuiteHost}. */
final class TestRuns {
    private static final long UNLIMITED_STEPS = Long.MAX_VALUE / 2;

    private final CheckedClasses classes;
    private final Map<Framework, FrameworkDriver> drivers = new EnumMap<>(Framework.class);
    private final Map<Command.Scope, CheckLoader> loaders = new EnumMap<>(Command.Scope.class);

    TestRuns(CheckedClasses classes) {
        this.classes = classes;
        SuiteHost.begin(classes.shared);
    }

    /** Finds the tests of a class. That may run user code, such as the source of parameters, so it has a loader to itself. */
    Map<String, String> list(Command.TestClass testClass) throws ReflectiveOperationException {
        FrameworkDriver driver = driver(testClass.framework);
        CheckLoader loader = new CheckLoader(classes, false);
        JdkSettings settings = new JdkSettings();
        enter(loader);
        try {
            return driver.list(Class.forName(testClass.name, false, loader));
        } finally {
            settings.restore(new ArrayList<>());
            StaticState.forget(loader);
        }
    }

    void discard(Command.Scope scope) {
        CheckLoader loader = loaders.remove(scope);
        if (loader != null) {
            StaticState.forget(loader);
        }
    }

    Reply.Ran run(Command.Run run) throws ReflectiveOperationException {
        for (Command.Test test : run.tests) {
            driver(test.root.framework);
        }
        if (run.fresh) {
            discard(run.scope);
        }
        CheckLoader loader =
                loaders.computeIfAbsent(run.scope, scope -> new CheckLoader(classes, scope == Command.Scope.mutants));
        Reply.Ran ran = new Reply.Ran();
        Scenario scenario =
                run.scenario == null ? null : scenariosOf(run.scenario.source).get(run.scenario.number);
        JdkSettings settings = new JdkSettings();
        try {
            begin(run, loader);
            Recordings.Action<RuntimeException> tests = () -> runInOrder(run, loader, ran);
            if (scenario != null) {
                Recordings.comparisonsIn(scenario, tests);
            } else if (run.records) {
                addReads(Recordings.readsOf(tests), ran);
            } else {
                tests.run();
            }
        } finally {
            end(run, ran);
            settings.restore(ran.leftSettings);
        }
        return ran;
    }

    private void begin(Command.Run run, CheckLoader loader) throws ReflectiveOperationException {
        enter(loader);
        if (run.variation != null) {
            JdkSettings.vary(run.variation);
        }
        if (run.records) {
            classes.coverage.takeHits();
        }
        if (run.undoes) {
            StaticState.begin();
        }
        Checked.begin(run.emptied.isEmpty() ? run.watched : run.emptied, !run.emptied.isEmpty());
        Checked.returnsEmpty = run.returnsEmpty;
        Checked.failsAssertions = run.failsAssertions;
        MutantSwitch.takeInfected();
        MutantSwitch.activate(run.mutant == null ? MutantSwitch.NONE : run.mutant);
        Steps.grant(run.steps > 0 ? run.steps : UNLIMITED_STEPS);
    }

    private void end(Command.Run run, Reply.Ran ran) {
        Thread.interrupted();
        MutantSwitch.activate(MutantSwitch.NONE);
        ran.overBudget = Steps.isExhausted();
        ran.steps = Steps.used();
        // A test's threads may go on, and undoing its changes may run user code.
        Steps.grant(UNLIMITED_STEPS);
        ran.infected = MutantSwitch.takeInfected();
        ran.asserted = Checked.hasAsserted;
        ran.entered = Checked.hasEntered;
        ran.hadEffect = Checked.hasHadEffect;
        ran.gaveContent = Checked.hasGivenContent;
        Checked.begin(Set.of(), false);
        if (run.records) {
            ran.probes.putAll(classes.coverage.takeHits());
        }
        if (run.undoes) {
            ran.leftState = StaticState.end();
            if (StaticState.isPolluted()) {
                discard(run.scope);
            }
        }
        ran.blocked = Guard.takeTrip();
    }

    private static void enter(CheckLoader loader) {
        Thread.currentThread().setContextClassLoader(loader);
        SuiteHost.begin(loader);
        Guard.takeTrip();
    }

    /** Neighbours of one class run in one go, so that they share what its fixtures set up once. */
    private void runInOrder(Command.Run run, CheckLoader loader, Reply.Ran ran) {
        int from = 0;
        while (from < run.tests.size()) {
            int to = from + 1;
            while (to < run.tests.size() && areOfOneClass(run.tests.get(from), run.tests.get(to))) {
                to++;
            }
            ran.outcomes.addAll(
                    runTogether(run, run.tests.subList(from, to), loader).list());
            from = to;
        }
    }

    /** A nested class that two subclasses inherit is another class in each. */
    private static boolean areOfOneClass(Command.Test one, Command.Test other) {
        return one.className.equals(other.className) && one.root.name.equals(other.root.name);
    }

    private Outcomes runTogether(Command.Run run, List<Command.Test> tests, CheckLoader loader) {
        Command.Test first = tests.get(0);
        Outcomes outcomes = new Outcomes(tests, run.mutant != null);
        List<String> ids = new ArrayList<>();
        tests.forEach(test -> ids.addAll(test.ids));
        try {
            Class<?> root = Class.forName(first.root.name, false, loader);
            boolean mayCall = run.direct && ids.size() == 1 && first.className.equals(first.root.name);
            if (!mayCall || !DirectDriver.tryToRun(root, first.method, outcomes)) {
                drivers.get(first.root.framework).runInOrder(root, ids, outcomes);
            }
        } catch (ClassNotFoundException | RuntimeException | Error e) {
            outcomes.failed(null, e);
        }
        return outcomes;
    }

    private static void addReads(Reads reads, Reply.Ran ran) {
        ran.missedFile = !reads.missingFiles().isEmpty();
        for (Source source : reads.sources()) {
            Reply.Read read = new Reply.Read();
            read.source = source;
            read.description = reads.describe(source);
            read.count = reads.count(source);
            read.scenarios = scenariosOf(source).size();
            ran.reads.add(read);
        }
    }

    private static List<Scenario> scenariosOf(Source source) {
        List<Scenario> scenarios = new ArrayList<>();
        Scenario.seriesFor(source).forEach(scenarios::addAll);
        return scenarios;
    }

    private FrameworkDriver driver(Framework framework) throws ReflectiveOperationException {
        if (!drivers.containsKey(framework)) {
            // Under our own context loader, JUnit's launcher finds none of the project's listeners.
            Thread.currentThread().setContextClassLoader(TestRuns.class.getClassLoader());
            Class<?> driver = classes.shared.loadClass(framework.driverClass);
            drivers.put(framework, (FrameworkDriver) driver.getConstructor().newInstance());
        }
        return drivers.get(framework);
    }
}
