package dev.mocklesstester.fork.mutant;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.objectweb.asm.MethodTooLargeException;

/**
 * PIT's mutants of some classes, and those classes with every mutant built in behind {@link MutantSwitch}, so that
 * going from one mutant to the next loads nothing. The classes hold their {@link Mistake}s too.
 */
public final class Mutants {
    private final List<Mutant> list = new ArrayList<>();
    private final List<Mistake> mistakes = new ArrayList<>();
    private final Map<String, byte[]> woven = new HashMap<>();
    private final List<String> notes = new ArrayList<>();
    private final Function<String, byte[]> classBytes;

    private Mutants(Function<String, byte[]> classBytes) {
        this.classBytes = classBytes;
    }

    /**
     * Finds the mutants that PIT reports when nothing is configured. A class that cannot be mutated costs a note.
     *
     * @param classNames internal names
     * @param classBytes from an internal name to the original bytes on the user's classpath, or null
     */
    public static Mutants find(List<String> classNames, Function<String, byte[]> classBytes) {
        Mutants mutants = withoutMistakes(classNames, classBytes);
        Siblings siblings = new Siblings(classBytes);
        for (String name : classNames) {
            try {
                mutants.addMistakes(name, siblings);
            } catch (RuntimeException e) {
                mutants.notes.add(
                        "The tests of " + name.replace('/', '.') + " are checked by PIT's mutants alone: " + e);
            }
        }
        return mutants;
    }

    /** Is like {@link #find}, for tests that meet only PIT's mutants. */
    public static Mutants withoutMistakes(List<String> classNames, Function<String, byte[]> classBytes) {
        Mutants mutants = new Mutants(classBytes);
        Pit pit = new Pit(classBytes);
        for (String name : classNames) {
            try {
                mutants.add(name, pit);
            } catch (RuntimeException e) {
                mutants.notes.add(name.replace('/', '.') + " is left out of the mutation score: " + e);
            }
        }
        return mutants;
    }

    /** Counts the mutants that PIT reports for these classes. None of them is loaded, so this works for any class. */
    public static int count(List<String> classNames, Function<String, byte[]> classBytes) {
        Pit pit = new Pit(classBytes);
        return classNames.stream()
                .mapToInt(name -> pit.mutantsOf(name, classBytes.apply(name)).size())
                .sum();
    }

    /** Returns all mutants. A mutant's index in this list is its id for {@link MutantSwitch}. */
    public List<Mutant> list() {
        return List.copyOf(list);
    }

    /** Returns all mistakes. Their ids for {@link MutantSwitch} follow on from those of the mutants. */
    public List<Mistake> mistakes() {
        return List.copyOf(mistakes);
    }

    /** Returns the class with all of its mutants built in, or the original bytes if it has none. */
    public byte[] weave(String className) {
        byte[] bytes = woven.get(className);
        return bytes == null ? classBytes.apply(className) : bytes;
    }

    /** Says what was left out of {@link #list()}, and why. */
    public List<String> notes() {
        return List.copyOf(notes);
    }

    /** Adds a class's mutants. It weaves them now, since only that shows which fit, and so which ids they get. */
    private void add(String name, Pit pit) {
        byte[] original = classBytes.apply(name);
        if (original == null) {
            throw new IllegalArgumentException("its class file is not on the test classpath");
        }
        List<Mutant> found = new ArrayList<>(pit.mutantsOf(name, original));
        while (!found.isEmpty()) {
            try {
                woven.put(name, Schemata.weave(original, found, list.size(), List.of(), 0));
                list.addAll(found);
                return;
            } catch (MethodTooLargeException e) {
                int before = found.size();
                if (!found.removeIf(mutant -> mutant.isIn(e.getMethodName(), e.getDescriptor()))) {
                    throw e;
                }
                notes.add(name.replace('/', '.') + '#' + e.getMethodName() + " is too large to hold its "
                        + (before - found.size()) + " mutants, so the mutation score leaves them out."
                        + " Split the method to have them counted.");
            }
        }
    }

    /** Weaves a class again, with its mistakes. A method that is too large for them keeps only its mutants. */
    private void addMistakes(String name, Siblings siblings) {
        byte[] original = classBytes.apply(name);
        List<Mutant> own =
                list.stream().filter(mutant -> mutant.className().equals(name)).collect(Collectors.toList());
        int firstId = own.isEmpty() ? 0 : list.indexOf(own.get(0));
        List<Mistake> found = original == null ? List.of() : Mistakes.of(original, own, siblings);
        while (!found.isEmpty()) {
            try {
                woven.put(name, Schemata.weave(original, own, firstId, found, list.size() + mistakes.size()));
                mistakes.addAll(found);
                return;
            } catch (MethodTooLargeException e) {
                if (!found.removeIf(mistake -> mistake.isIn(e.getMethodName(), e.getDescriptor()))) {
                    throw e;
                }
            }
        }
    }
}
