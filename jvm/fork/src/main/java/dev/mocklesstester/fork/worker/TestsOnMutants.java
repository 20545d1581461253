package dev.mocklesstester.fork.worker;

import dev.mocklesstester.fork.driver.FirstFailure;
import dev.mocklesstester.fork.driver.Framework;
import dev.mocklesstester.fork.driver.FrameworkDriver;
import dev.mocklesstester.fork.load.ScopeLoader;
import dev.mocklesstester.fork.load.WovenClasses;
import dev.mocklesstester.fork.mutant.MutantSwitch;
import dev.mocklesstester.fork.probe.Novelty;
import dev.mocklesstester.fork.probe.Steps;
import dev.mocklesstester.fork.wire.Input;
import dev.mocklesstester.fork.wire.Output;
import dev.mocklesstester.guard.Guard;
import dev.mocklesstester.guard.StaticState;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * Runs test methods one at a time, under the guard, in a copy of the user's classes that holds the target's mutants.
 * The tests are the project's own, or ones that a model wrote, whose class files come with each command.
 */
final class TestsOnMutants {
    private final WovenClasses classes;
    private ScopeLoader loader;

    TestsOnMutants(WovenClasses classes) {
        this.classes = classes;
    }

    /** Asks each framework that the project has for the tests of a class. */
    void list(LoaderScopes scopes, Input in, Output out) throws ReflectiveOperationException {
        Map<Framework, FrameworkDriver> drivers = new EnumMap<>(Framework.class);
        for (Framework framework : Framework.values()) {
            if (classes.classPath.has(framework)) {
                drivers.put(framework, classes.classPath.driver(framework));
            }
        }
        Map<Framework, Map<String, String>> found = new EnumMap<>(Framework.class);
        runGuarded(scopes, in, out, (testClass, listener) -> {
            drivers.forEach((framework, driver) -> found.put(framework, driver.list(testClass)));
        });
        out.i32(found.values().stream().mapToInt(Map::size).sum());
        found.forEach((framework, tests) ->
                tests.forEach((id, name) -> out.code(framework).text(id).text(name)));
    }

    void run(LoaderScopes scopes, Input in, Output out) throws ReflectiveOperationException {
        FrameworkDriver driver = classes.classPath.driver(in.code(Framework.values()));
        String id = in.text();
        runGuarded(scopes, in, out, (testClass, listener) -> driver.runListed(testClass, id, listener));
    }

    void discard() {
        if (loader != null) {
            loader.discard();
            loader = null;
        }
        // The branches that these tests took must still count as new when a program of the search takes them.
        Novelty.forget();
    }

    /** Reads which class to use, its step budget and the mutant to switch on, and reports how the action ended. */
    private void runGuarded(LoaderScopes scopes, Input in, Output out, BiConsumer<Class<?>, FirstFailure> action) {
        String testClass = in.text();
        enterLoader(scopes, in.classFiles());
        int steps = in.i32();
        FirstFailure failure = new FirstFailure();
        MutantSwitch.takeInfected();
        MutantSwitch.activate(in.i32());
        Steps.grant(steps);
        StaticState.begin();
        Guard.arm();
        try {
            action.accept(Class.forName(testClass, false, loader), failure);
        } catch (ClassNotFoundException | RuntimeException | Error e) {
            failure.failed(null, e);
        } finally {
            // An existing test may leave its thread interrupted. JUnit's runners clear that flag too.
            Thread.interrupted();
            Guard.disarm();
            MutantSwitch.activate(MutantSwitch.NONE);
        }
        boolean isOverBudget = failure.isOverBudget();
        long used = Steps.used();
        // Undoing the test's changes to static state may run user code, so it gets a new step budget.
        Steps.grant(steps);
        StaticState.end();
        failure.writeEnding(out, Guard.takeTrip(), isOverBudget);
        out.i32((int) used).flag(Guard.hasRunawayThreads());
        int[] infected = Arrays.stream(MutantSwitch.takeInfected())
                .filter(id -> id < scopes.mutantCount)
                .toArray();
        out.i32(infected.length);
        Arrays.stream(infected).forEach(out::i32);
    }

    private void enterLoader(LoaderScopes scopes, Map<String, byte[]> testClasses) {
        if (loader == null) {
            Map<String, byte[]> underTest = new HashMap<>(scopes.mutated);
            testClasses.forEach((name, bytes) -> underTest.put(name, WovenClasses.weave(bytes, false)));
            loader = new ScopeLoader(classes, underTest, scopes.target.names().get(0), true);
        }
        Thread.currentThread().setContextClassLoader(loader);
    }
}
