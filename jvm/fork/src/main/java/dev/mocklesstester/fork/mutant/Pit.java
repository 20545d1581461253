package dev.mocklesstester.fork.mutant;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.pitest.bytecode.analysis.ClassTree;
import org.pitest.classinfo.ClassName;
import org.pitest.mutationtest.build.MutationInterceptor;
import org.pitest.mutationtest.engine.Mutater;
import org.pitest.mutationtest.engine.MutationDetails;
import org.pitest.mutationtest.engine.MutationIdentifier;
import org.pitest.util.Log;

/** Asks PIT which mutants it would report for a class. */
final class Pit {
    private final MutationInterceptor filters;

    Pit(Function<String, byte[]> classBytes) {
        Log.disable();
        filters = PitFilters.create(name -> Optional.ofNullable(classBytes.apply(name.replace('.', '/'))));
    }

    /** Returns the mutants in the order of their lines. */
    List<Mutant> mutantsOf(String name, byte[] original) {
        Mutater mutater = new MethodMutater(original);
        List<MutationDetails> candidates = mutater.findMutations(ClassName.fromString(name));
        if (candidates.isEmpty()) {
            return List.of();
        }
        Set<MutationIdentifier> possible =
                candidates.stream().map(MutationDetails::getId).collect(Collectors.toSet());
        filters.begin(ClassTree.fromBytes(original));
        List<MutationDetails> kept = new ArrayList<>(filters.intercept(candidates, mutater));
        filters.end();
        kept.sort(Comparator.comparingInt(MutationDetails::getLineNumber).thenComparing(MutationDetails::getId));

        List<Mutant> mutants = new ArrayList<>();
        for (MutationDetails details : kept) {
            mutants.add(new Mutant(details, positions(details.getId(), possible)));
        }
        return mutants;
    }

    /**
     * Returns the instructions that a mutant changes. PIT joins the copies of a finally block by line, so an index may
     * come from a lambda on that line. Like PIT, we skip an index where the mutator has nothing to change.
     */
    private static List<Integer> positions(MutationIdentifier id, Set<MutationIdentifier> possible) {
        List<Integer> positions = new ArrayList<>();
        for (int index : id.getIndexes()) {
            if (possible.contains(new MutationIdentifier(id.getLocation(), index, id.getMutator()))) {
                positions.add(index - 1);
            }
        }
        return positions;
    }
}
