package dev.mocklesstester.worker.existing;

import dev.mocklesstester.guard.Guard;
import dev.mocklesstester.guard.StaticState;
import dev.mocklesstester.worker.load.ClassPath;
import dev.mocklesstester.worker.load.Realm;
import dev.mocklesstester.worker.mutant.MutantSwitch;
import dev.mocklesstester.worker.probe.Novelty;
import dev.mocklesstester.worker.probe.Steps;
import dev.mocklesstester.worker.wire.Input;
import dev.mocklesstester.worker.wire.Output;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs the project's own tests one at a time, under the guard, in a realm that holds the target's mutants. */
public final class ExistingTests {
    /** In the order of the engine's codes. */
    private enum Command {
        LIST,
        RUN,
        DISCARD
    }

    /** In the order of the engine's codes. A test that is disabled, or whose assumption does not hold, has passed. */
    private enum Ending {
        PASSED,
        FAILED,
        OVER_BUDGET,
        BLOCKED
    }

    private final ClassPath classPath;
    private final List<String> entries = new ArrayList<>();
    private Frameworks frameworks;
    private Realm realm;

    public ExistingTests(ClassPath classPath, List<String> testClasspath, List<String> runnerClasspath) {
        this.classPath = classPath;
        entries.addAll(testClasspath);
        entries.addAll(runnerClasspath);
    }

    /** @param mutated the target's classes with their mutants woven in, by internal name */
    public void handle(Input in, Map<String, byte[]> mutated, String target, Output out)
            throws IOException, ReflectiveOperationException {
        Command command = Command.values()[in.u8()];
        if (command == Command.DISCARD) {
            discard();
            return;
        }
        if (frameworks == null) {
            // So that the launcher finds no listener of the project's while the guard is not armed.
            Thread.currentThread().setContextClassLoader(ExistingTests.class.getClassLoader());
            frameworks = new Frameworks(entries);
        }
        if (realm == null) {
            realm = new Realm(classPath, mutated, target, frameworks.parent);
        }
        Thread.currentThread().setContextClassLoader(realm);
        String testClass = in.text();
        int steps = in.i32();
        if (command == Command.LIST) {
            list(testClass, steps, out);
        } else {
            Driver driver = frameworks.drivers.get(in.u8());
            String id = in.text();
            guarded(testClass, steps, in.i32(), (loaded, watch) -> driver.run(loaded, id, watch), out);
        }
    }

    private void list(String testClass, int steps, Output out) {
        List<Map<String, String>> found = new ArrayList<>();
        guarded(
                testClass,
                steps,
                -1,
                (loaded, watch) -> frameworks.drivers.forEach(it -> found.add(it.list(loaded))),
                out);
        out.i32(found.stream().mapToInt(Map::size).sum());
        for (int driver = 0; driver < found.size(); driver++) {
            for (Map.Entry<String, String> test : found.get(driver).entrySet()) {
                out.u8(driver).text(test.getKey()).text(test.getValue());
            }
        }
    }

    private void guarded(String testClass, int steps, int mutant, Action action, Output out) {
        Watch watch = new Watch();
        takeInfected();
        MutantSwitch.activate(mutant);
        Steps.grant(steps);
        StaticState.begin();
        Guard.arm();
        try {
            action.run(Class.forName(testClass, false, realm), watch);
        } catch (ClassNotFoundException | RuntimeException | Error e) {
            watch.failed(e);
        } finally {
            // JUnit's runners clear the flag too, so an existing test may well leave it set.
            Thread.interrupted();
            Guard.disarm();
            MutantSwitch.activate(-1);
        }
        boolean exhausted = Steps.isExhausted() && !watch.wasCutShort;
        long used = Steps.used();
        // The user's tests may change static state. Undoing that lets each run start alike.
        Steps.grant(steps);
        StaticState.end();
        String trip = Guard.takeTrip();
        if (trip != null) {
            out.u8(Ending.BLOCKED.ordinal()).text(trip);
        } else if (exhausted) {
            out.u8(Ending.OVER_BUDGET.ordinal()).text("");
        } else if (watch.failure != null) {
            out.u8(Ending.FAILED.ordinal()).text(watch.failure);
        } else {
            out.u8(Ending.PASSED.ordinal()).text("");
        }
        out.i32((int) used).u8(Guard.hasRunawayThreads() ? 1 : 0);
        List<Integer> infected = takeInfected();
        infected.forEach(out.i32(infected.size())::i32);
    }

    private static List<Integer> takeInfected() {
        List<Integer> infected = new ArrayList<>();
        int[] some = new int[256];
        for (int count = MutantSwitch.drainInfected(some); count > 0; count = MutantSwitch.drainInfected(some)) {
            for (int i = 0; i < count; i++) {
                infected.add(some[i]);
            }
        }
        infected.sort(null);
        return infected;
    }

    private void discard() throws IOException {
        if (realm != null) {
            realm.close();
            realm = null;
        }
        // What these tests did in callees is still news when a program of the search does it.
        Novelty.forget();
    }

    private interface Action {
        void run(Class<?> testClass, Watch watch);
    }

    private static final class Watch implements Driver.Listener {
        /** The class of what was thrown first. Its message could run user code. */
        volatile String failure;

        volatile boolean wasCutShort;

        /** One failure settles it, so the parameter sets that are left get no steps. */
        @Override
        public void started() {
            if (failure != null && !Steps.isExhausted()) {
                wasCutShort = true;
                Steps.revoke();
            }
        }

        @Override
        public void failed(Throwable thrown) {
            failure = failure != null ? failure : thrown.getClass().getName();
        }
    }
}
