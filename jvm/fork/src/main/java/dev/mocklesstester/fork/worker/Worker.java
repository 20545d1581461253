package dev.mocklesstester.fork.worker;

import dev.mocklesstester.fork.diff.MarkedClasses;
import dev.mocklesstester.fork.diff.Outline;
import dev.mocklesstester.fork.load.ClassPath;
import dev.mocklesstester.fork.load.ScopeLoader;
import dev.mocklesstester.fork.load.Target;
import dev.mocklesstester.fork.load.WovenClasses;
import dev.mocklesstester.fork.mutant.Mistake;
import dev.mocklesstester.fork.mutant.Mutant;
import dev.mocklesstester.fork.mutant.MutantSwitch;
import dev.mocklesstester.fork.mutant.Mutants;
import dev.mocklesstester.fork.probe.Distances;
import dev.mocklesstester.fork.probe.Novelty;
import dev.mocklesstester.fork.probe.Steps;
import dev.mocklesstester.fork.program.Dependence;
import dev.mocklesstester.fork.program.Fixture;
import dev.mocklesstester.fork.program.Interpreter;
import dev.mocklesstester.fork.program.Linker;
import dev.mocklesstester.fork.program.MutantRunner;
import dev.mocklesstester.fork.program.Operation;
import dev.mocklesstester.fork.program.Program;
import dev.mocklesstester.fork.program.ProgramRunner;
import dev.mocklesstester.fork.program.Recordings;
import dev.mocklesstester.fork.program.Surroundings;
import dev.mocklesstester.fork.wire.Codes.Command;
import dev.mocklesstester.fork.wire.Codes.Detail;
import dev.mocklesstester.fork.wire.Codes.Progress;
import dev.mocklesstester.fork.wire.Codes.Scope;
import dev.mocklesstester.fork.wire.Codes.Status;
import dev.mocklesstester.fork.wire.Input;
import dev.mocklesstester.fork.wire.Output;
import dev.mocklesstester.guard.Channel;
import dev.mocklesstester.guard.Guard;
import dev.mocklesstester.guard.Reads;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jacoco.core.tools.ExecFileLoader;

/** The main class of a JVM that runs the search's programs, and tests against mutants. Each command gets one reply. */
public final class Worker {
    private final Channel channel;
    private final Output out = new Output();
    private final Interpreter interpreter = new Interpreter();
    private final ProgramRunner runner = new ProgramRunner(interpreter);
    private final Surroundings surroundings = new Surroundings();
    private final ExecFileLoader baseline = new ExecFileLoader();
    private final Watchdog watchdog = Watchdog.start(this::giveUp);

    private WovenClasses classes;
    private LoaderScopes scopes;
    private MutantRunner mutantRunner;
    private TestsOnMutants tests;

    /** The reply is cut back to this length if the running program hangs with its result half written. */
    private int endOfWholeResults;

    private volatile boolean isInitializing;

    /** The {@code System.nanoTime} after which the running batch starts no more programs. */
    private long endOfBatch;

    private Worker(Channel channel) {
        this.channel = channel;
    }

    public static void main(String[] args) {
        Worker worker = new Worker(Channel.open(args));
        while (true) {
            worker.answerNextCommand();
        }
    }

    private void answerNextCommand() {
        Input in = new Input(channel.receive());
        out.truncate(0);
        try {
            out.code(Status.DONE);
            execute(in.code(Command.values()), in);
        } catch (IOException | ReflectiveOperationException | RuntimeException | Error e) {
            StringWriter trace = new StringWriter();
            e.printStackTrace(new PrintWriter(trace));
            out.truncate(0);
            out.code(Status.FAILED).text(trace.toString());
        }
        channel.send(out.array(), out.length());
    }

    private void execute(Command command, Input in) throws IOException, ReflectiveOperationException {
        switch (command) {
            case OPEN:
                open(in.texts(), in.text());
                break;
            case LOAD:
                load(in.texts(), in.i32(), in.bytes());
                break;
            case ADD_CLASSES:
                in.classFiles().forEach(classes::add);
                break;
            case RUN:
                run(in);
                break;
            case DISCARD:
                scopes.discard(in.code(Scope.values()));
                break;
            case SCORE:
                out.i32(scopes.target.score(in));
                break;
            case FIND_MUTANTS:
                findMutants();
                break;
            case TRY_MUTANTS:
                tryMutants(in);
                break;
            case COUNT_MUTANTS:
                out.i32(Mutants.count(in.texts(), classes::original));
                break;
            case LIST_TESTS:
                tests.list(scopes, in, out);
                break;
            case RUN_TEST:
                tests.run(scopes, in, out);
                break;
            case DISCARD_TESTS:
                tests.discard();
                break;
            case SET_FIXTURE:
                readOperations(in);
                interpreter.fixture = new Fixture(in);
                break;
            case IS_WORN:
                out.flag(Wear.isTooHigh());
                break;
            case TRY_DATABASE:
                tryDatabase(in);
                break;
            case OUTLINE:
                Outline.write(in.bytes(), out);
                break;
            case MARK:
                MarkedClasses.add(classes, in);
                break;
            case BRANCH_PROBES:
                scopes.target.writeBranchProbes(out);
                break;
            case REVERT:
                scopes.revert(in);
                break;
            default:
                throw new IllegalArgumentException("unknown command " + command);
        }
    }

    private void open(List<String> classpath, String baselineExec) throws IOException {
        classes = new WovenClasses(new ClassPath(classpath));
        tests = new TestsOnMutants(classes);
        if (!baselineExec.isEmpty()) {
            baseline.load(new File(baselineExec));
        }
    }

    private void load(List<String> names, int initializerMillis, byte[] moreCoverage)
            throws IOException, ReflectiveOperationException {
        if (scopes != null) {
            scopes.discardAll();
        }
        mutantRunner = null;
        interpreter.fixture = new Fixture();
        Target target = new Target(classes, names);
        scopes = new LoaderScopes(classes, target);
        target.writeLayout(out);
        target.replay(baseline.getExecutionDataStore());
        ExecFileLoader more = new ExecFileLoader();
        more.load(new ByteArrayInputStream(moreCoverage));
        target.replay(more.getExecutionDataStore());
        target.writeProbes(out);
        isInitializing = true;
        watchdog.beginInitializer(initializerMillis);
        try {
            scopes.linker(Scope.SEARCH);
        } finally {
            watchdog.end();
            isInitializing = false;
        }
        out.text(scopes.initializerProblem == null ? "" : scopes.initializerProblem)
                .code(Progress.FINISHED);
        Novelty.forget();
        Steps.renewLoans();
    }

    private void run(Input in) throws ReflectiveOperationException {
        readOperations(in);
        for (int left = in.i32(); left > 0; left--) {
            Distances.setThreshold(in.i32(), in.f32());
        }
        Scope scope = in.code(Scope.values());
        Detail detail = in.code(Detail.values());
        long steps = in.i32();
        if (scope != Scope.VARIED) {
            Linker linker = scopes.linker(scope);
            batch(in, program -> runner.run(program, scopes.target, linker, steps, detail, out));
            return;
        }
        surroundings.vary(true);
        try {
            // The target's static initialiser runs now, before the watchdog starts to time the first program.
            scopes.linker(Scope.VARIED);
            batch(in, program -> runAndExamine(program, steps, detail));
        } finally {
            surroundings.restore();
        }
    }

    /** Runs a program, and also reports what in it depends on the clock or whatever else it has read. */
    private void runAndExamine(Program program, long steps, Detail detail) throws ReflectiveOperationException {
        Linker linker = scopes.linker(Scope.VARIED);
        Reads reads = Recordings.readsOf(() -> runner.run(program, scopes.target, linker, steps, detail, out));
        Dependence dependence = new Dependence();
        if (!reads.sources().isEmpty()) {
            dependence.examine(program, reads, interpreter, scopes.linker(Scope.RECORDING), steps);
        }
        dependence.write(out);
    }

    /** Starts the database in the search's loader, or in one of its own if no class is under test. */
    private void tryDatabase(Input in) throws ReflectiveOperationException {
        String database = in.text();
        ScopeLoader loader = scopes == null
                ? new ScopeLoader(classes, Map.of(), database, false)
                : scopes.linker(Scope.SEARCH).loader();
        new DatabaseTrial(loader).run(database, in, out);
        watchdog.end();
    }

    private void findMutants() {
        Mutants mutants = Mutants.find(scopes.target.names(), classes::original);
        scopes.weave(mutants);
        MutantSwitch.reset(mutants.list().size() + mutants.mistakes().size());
        mutantRunner = new MutantRunner(interpreter, surroundings, this::beginMutant);
        out.i32(mutants.list().size());
        for (Mutant mutant : mutants.list()) {
            out.text(mutant.className()).text(mutant.method()).text(mutant.descriptor());
            out.i32(mutant.line()).text(mutant.description());
        }
        out.texts(mutants.notes());
        mutants.list().forEach(mutant -> out.flag(mutant.negatesCondition()));
        out.i32(mutants.mistakes().size());
        for (Mistake mistake : mutants.mistakes()) {
            out.text(mistake.className).text(mistake.method).text(mistake.descriptor);
            out.i32(mistake.line).code(mistake.kind);
        }
    }

    private void tryMutants(Input in) throws ReflectiveOperationException {
        readOperations(in);
        BitSet live = new BitSet();
        for (int left = in.i32(); left > 0; left--) {
            live.set(in.i32());
        }
        long steps = in.i32();
        int onlyAt = in.i32();
        Linker linker = scopes.linker(Scope.MUTANTS);
        batch(in, program -> mutantRunner.run(program, linker, steps, live, onlyAt, out));
    }

    private void readOperations(Input in) {
        List<Operation> operations = scopes.operations;
        for (int left = in.i32(); left > 0; left--) {
            int id = in.i32();
            while (operations.size() <= id) {
                operations.add(null);
            }
            operations.set(id, new Operation(in));
        }
    }

    private interface ProgramAction {
        void accept(Program program) throws ReflectiveOperationException;
    }

    /** Runs programs until none is left or the batch's time is up. The first one always runs. */
    private void batch(Input in, ProgramAction action) throws ReflectiveOperationException {
        endOfBatch = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(in.i32());
        int count = in.i32();
        for (int done = 0; done < count && (done == 0 || hasTimeLeft()); done++) {
            Program program = new Program(in);
            endOfWholeResults = out.length();
            out.code(Progress.RESULT);
            watchdog.begin();
            try {
                action.accept(program);
            } finally {
                watchdog.end();
            }
            if (Guard.hasRunawayThreads()) {
                reportHang();
                return;
            }
        }
        out.code(Progress.FINISHED).flag(interpreter.polluted);
        interpreter.polluted = false;
    }

    private boolean hasTimeLeft() {
        return System.nanoTime() - endOfBatch < 0;
    }

    /** Each mutant is timed afresh, or hundreds of ordinary runs would add up to a hang. */
    private boolean beginMutant() {
        watchdog.begin();
        return hasTimeLeft();
    }

    /** Runs on the watchdog's thread, and answers the engine in place of the main thread, which is stuck. */
    private void giveUp() {
        reportHang();
        channel.send(out.array(), out.length());
        // The engine kills this JVM now. Until it does, the watchdog's lock keeps the main thread from answering.
        while (true) {
            LockSupport.park();
        }
    }

    private void reportHang() {
        if (isInitializing) {
            out.text(watchdog.initializerAtWork()).code(Progress.HUNG);
            return;
        }
        out.truncate(endOfWholeResults);
        out.code(Progress.HUNG)
                .u8(interpreter.at)
                .i32(mutantRunner == null ? MutantSwitch.NONE : mutantRunner.active());
    }
}
