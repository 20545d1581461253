package dev.mocklesstester.fork.program;

import dev.mocklesstester.fork.load.Target;
import dev.mocklesstester.fork.probe.CaughtCrashes;
import dev.mocklesstester.fork.probe.Distances;
import dev.mocklesstester.fork.probe.Marks;
import dev.mocklesstester.fork.probe.Steps;
import dev.mocklesstester.fork.probe.Throws;
import dev.mocklesstester.fork.wire.Codes.Ending;
import dev.mocklesstester.fork.wire.Codes.OperationKind;
import dev.mocklesstester.fork.wire.Output;
import dev.mocklesstester.guard.Guard;
import dev.mocklesstester.guard.StaticState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Runs one program under the guard. Its fields say how the latest program ended. */
public final class Interpreter {
    /** Sees each statement's result straight after it ran, while the guard is still armed. */
    interface Observer {
        default void starting(int statement) {}

        void returned(int statement, Object[] values, boolean isVoid);

        void failed(int statement);
    }

    private static final int LONGEST_MESSAGE = 1_000;

    /** The set-up and the tear-down each get this many steps, apart from the program's own. */
    private static final long FIXTURE_STEPS = 50_000_000;

    private final Object[] values = new Object[Program.MOST_STATEMENTS];
    private final List<AutoCloseable> databases = new ArrayList<>();

    public Fixture fixture = new Fixture();

    final Trace trace = new Trace();
    final CrashReport crash = new CrashReport();

    Ending ending;

    /** The index of the statement that ended the program, or the program's length if it ran to its end. */
    public int at;

    /** Names the exception's class, or holds what the guard or the linker said. */
    String detail;

    /** Holds the start of the exception's message if there was an observer and code threw it, or else null. */
    String message;

    Throws.Facts facts = Throws.NO_FACTS;

    /** Has a bit for each of the first 64 statements that gave something other than null. */
    long present;

    int slowest;

    long slowestNanos;

    /** This is set when static state has changed in a way that could not be undone. */
    public boolean polluted;

    void run(Program program, Linker linker, long steps, Observer observer) {
        run(program, linker, steps, observer, null);
    }

    /** @param counted the class whose coverage is measured, which the fixture must not add to, or null */
    void run(Program program, Linker linker, long steps, Observer observer, Target counted) {
        end(Ending.RETURNED, "");
        present = 0;
        at = 0;
        Throwable failedCleanUp;
        StaticState.begin();
        Guard.arm();
        try {
            setUp(linker, counted);
            Steps.grant(steps);
            trace.begin();
            CaughtCrashes.reset();
            if (ending == Ending.RETURNED) {
                statements(program, linker, observer);
                trace.end(values, at);
            }
        } finally {
            failedCleanUp = tearDown(counted);
            closeDatabases();
            Guard.disarm();
            Thread.interrupted();
            Arrays.fill(values, 0, program.operations.length, null);
        }
        String changed = StaticState.end();
        String blocked = Guard.takeTrip();
        polluted |= StaticState.isPolluted();
        if (blocked != null) {
            end(Ending.BLOCKED, blocked);
            // A class whose initialiser was stopped would fail from now on without tripping the guard again.
            polluted |= Steps.isInInitializer();
        } else if (Steps.isExhausted()) {
            end(Ending.OVER_BUDGET, "");
        } else if (changed != null && (!Marks.isWatching || StaticState.isPolluted())) {
            // Two versions can be compared whatever static state they change, as long as that has been undone.
            end(Ending.CHANGED_STATIC_STATE, changed);
        } else if (failedCleanUp != null && ending != Ending.UNLINKABLE) {
            end(Ending.CHANGED_STATIC_STATE, "the clean-up after it threw " + rootCause(failedCleanUp));
        }
    }

    private void setUp(Linker linker, Target counted) {
        if (!fixture.hasSetUp()) {
            return;
        }
        Steps.grant(FIXTURE_STEPS);
        try {
            fixture.setUp(linker);
        } catch (Throwable thrown) {
            end(Ending.UNLINKABLE, "the set-up threw " + rootCause(thrown));
        }
        if (counted != null) {
            counted.resetProbes();
            Distances.reset();
        }
    }

    /** Returns what a clean-up threw, or null. */
    private Throwable tearDown(Target counted) {
        if (!fixture.hasTearDown()) {
            return null;
        }
        Runnable restoreProbes = counted == null ? () -> {} : counted.rememberProbes();
        Steps.pause(FIXTURE_STEPS);
        Throwable failure = fixture.tearDown();
        Steps.resume();
        restoreProbes.run();
        return failure;
    }

    void writeEnding(Output out) {
        out.code(ending).u8(at);
        if (ending != Ending.RETURNED) {
            facts.write(out.text(detail).literal(message));
        }
    }

    private void statements(Program program, Linker linker, Observer observer) {
        long before = System.nanoTime();
        slowestNanos = 0;
        for (at = 0; at < program.operations.length; at++) {
            if (observer != null) {
                observer.starting(at);
            }
            statement(program, linker, observer);
            long now = System.nanoTime();
            if (now - before > slowestNanos) {
                slowest = at;
                slowestNanos = now - before;
            }
            before = now;
            if (ending == Ending.RETURNED && !Steps.isExhausted()) {
                continue;
            }
            if (at < program.firstObserver || ending == Ending.OVER_BUDGET || Steps.isExhausted()) {
                return;
            }
            values[at] = null;
            end(Ending.RETURNED, "");
            if (observer != null) {
                observer.failed(at);
            }
        }
    }

    private void statement(Program program, Linker linker, Observer observer) {
        Linker.Linked linked;
        Object[] arguments;
        try {
            linked = linker.link(program.operations[at]);
            arguments = arguments(program.arguments[at], linked.notNull, linker);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError | VirtualMachineError e) {
            end(Ending.UNLINKABLE, rootCause(e));
            return;
        }
        if (arguments == null) {
            end(Ending.INVALID, "");
            return;
        }
        if (linked.operation.isForbidden) {
            end(Ending.BLOCKED, "never-call: " + linked.operation.name);
            return;
        }
        try {
            Throws.reset();
            Object value = fixture.call(linked, arguments, linker);
            if (value != null && !linked.result.isInstance(value)) {
                end(Ending.INVALID, "");
                return;
            }
            values[at] = value;
            if (linked.operation.opensDatabase && value != null) {
                databases.add((AutoCloseable) value);
            }
            if (linked.operation.kind == OperationKind.GET_STATIC) {
                StaticState.touch(value);
            }
            present |= value != null && at < Long.SIZE ? 1L << at : 0;
            if (observer != null) {
                observer.returned(at, values, linked.operation.isVoid);
            }
        } catch (VirtualMachineError e) {
            end(Ending.OVER_BUDGET, e.getClass().getName());
            crash.note(e, e, values, at);
        } catch (LinkageError e) {
            end(Ending.UNLINKABLE, rootCause(e));
        } catch (Throwable thrown) {
            threw(thrown, observer != null || Marks.isWatching);
        }
    }

    private void closeDatabases() {
        while (!databases.isEmpty()) {
            try {
                databases.remove(databases.size() - 1).close();
            } catch (Exception | Error e) {
                // A failure to close is ignored, since the test that comes of this program will not make that call.
            }
        }
    }

    private void threw(Throwable thrown, boolean observed) {
        end(Ending.THREW, thrown.getClass().getName());
        try {
            facts = Throws.factsOf(thrown);
            Throwable wrapped = CaughtCrashes.hasAny() ? CaughtCrashes.wrappedIn(thrown) : null;
            if (facts == Throws.NO_FACTS) {
                crash.note(thrown, thrown, values, at);
            } else if (wrapped != null) {
                crash.note(wrapped, thrown, values, at);
                facts = facts.causedBy(wrapped);
            }
            // The JDK words its own messages differently in each release, so no test asserts one.
            if (observed && facts != Throws.NO_FACTS) {
                String text = thrown.getMessage();
                message = text == null ? null : text.substring(0, Math.min(text.length(), LONGEST_MESSAGE));
            }
        } catch (Throwable overridden) {
            message = null;
        }
    }

    /** Returns null if the test itself would throw a NullPointerException on these arguments. */
    private Object[] arguments(Object[] written, long notNull, Linker linker) {
        Object[] arguments = new Object[written.length];
        for (int i = 0; i < written.length; i++) {
            Object argument = written[i];
            if (argument instanceof Program.Variable) {
                argument = values[((Program.Variable) argument).statement];
            } else if (argument instanceof byte[]) {
                argument = trace.noteBuffer(((byte[]) argument).clone());
            } else if (argument instanceof char[]) {
                argument = trace.noteBuffer(((char[]) argument).clone());
            } else if (argument instanceof Program.ClassLiteral) {
                argument = linker.type(((Program.ClassLiteral) argument).descriptor);
            }
            if (argument == null && (notNull >>> i & 1) != 0) {
                return null;
            }
            arguments[i] = argument;
        }
        return arguments;
    }

    private void end(Ending how, String what) {
        ending = how;
        detail = what;
        message = null;
        facts = Throws.NO_FACTS;
    }

    /** Initialises a class under the guard. Returns what went wrong, or null if nothing did. */
    public static String initialize(String binaryName, ClassLoader loader) {
        String problem = null;
        Steps.grant(Long.MAX_VALUE / 2);
        Guard.arm();
        try {
            Class.forName(binaryName, true, loader);
        } catch (Throwable e) {
            problem = rootCause(e);
        } finally {
            Guard.disarm();
        }
        String blocked = Guard.takeTrip();
        return blocked == null ? problem : "the guard stopped it (" + blocked + ")";
    }

    private static String rootCause(Throwable thrown) {
        Throwable root = thrown;
        try {
            for (int depth = 0; depth < 16 && root.getCause() != null; depth++) {
                root = root.getCause();
            }
            return root.toString();
        } catch (Throwable overridden) {
            return root.getClass().getName();
        }
    }
}
