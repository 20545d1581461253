package dev.mocklesstester.fork.worker;

import dev.mocklesstester.fork.diff.RevertedClass;
import dev.mocklesstester.fork.load.ScopeLoader;
import dev.mocklesstester.fork.load.Target;
import dev.mocklesstester.fork.load.WovenClasses;
import dev.mocklesstester.fork.mutant.Mutants;
import dev.mocklesstester.fork.program.Interpreter;
import dev.mocklesstester.fork.program.Linker;
import dev.mocklesstester.fork.program.Operation;
import dev.mocklesstester.fork.wire.Codes.Scope;
import dev.mocklesstester.fork.wire.Input;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Holds a class loader for each {@link Scope} of one class under test. Each is made on first use. */
final class LoaderScopes {
    final Target target;
    final List<Operation> operations = new ArrayList<>();
    final Map<String, byte[]> mutated = new HashMap<>();

    /** Says why the target's static initialiser failed the last time that it ran, or is null. */
    String initializerProblem;

    /** The ids from this one on are those of mistakes, which only programs meet. */
    int mutantCount;

    private final WovenClasses classes;
    private final Map<Scope, Linker> linkers = new EnumMap<>(Scope.class);
    private Map<String, byte[]> reverted = Map.of();

    LoaderScopes(WovenClasses classes, Target target) {
        this.classes = classes;
        this.target = target;
    }

    void weave(Mutants mutants) {
        mutantCount = mutants.list().size();
        for (String name : target.names()) {
            mutated.put(name, WovenClasses.weave(mutants.weave(name), false));
        }
    }

    Linker linker(Scope scope) throws ReflectiveOperationException {
        Linker linker = linkers.get(scope);
        if (linker == null) {
            List<String> names = target.names();
            ScopeLoader loader = scope == Scope.RECORDING
                    ? ScopeLoader.recording(classes, names.get(0))
                    : new ScopeLoader(classes, ownClasses(scope), names.get(0), false);
            Thread.currentThread().setContextClassLoader(loader);
            // Initialising now keeps the initialisers' coverage from being credited to whichever program runs first.
            initializerProblem = Interpreter.initialize(names.get(0).replace('/', '.'), loader);
            for (String nested : names.subList(1, names.size())) {
                Interpreter.initialize(nested.replace('/', '.'), loader);
            }
            linker = new Linker(loader, operations);
            linkers.put(scope, linker);
        }
        Thread.currentThread().setContextClassLoader(linker.loader());
        return linker;
    }

    private Map<String, byte[]> ownClasses(Scope scope) {
        if (scope == Scope.REVERTED) {
            return reverted;
        }
        return scope == Scope.MUTANTS ? mutated : target.woven();
    }

    /** Has the next loader of {@link Scope#REVERTED} take one method from the version before. */
    void revert(Input in) {
        String owner = in.text();
        byte[] bytes = RevertedClass.of(classes.original(owner), in.bytes(), in.text(), in.text(), in.text());
        reverted = Map.of(owner, WovenClasses.weave(bytes, false));
        discard(Scope.REVERTED);
    }

    void discard(Scope scope) {
        Linker linker = linkers.remove(scope);
        if (linker != null) {
            linker.loader().discard();
        }
        // The recording copy runs the same programs as the varied one, so its static state is polluted too.
        if (scope == Scope.VARIED) {
            discard(Scope.RECORDING);
        }
    }

    void discardAll() {
        for (Scope scope : Scope.values()) {
            discard(scope);
        }
    }
}
