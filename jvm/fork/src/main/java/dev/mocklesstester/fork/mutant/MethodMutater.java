package dev.mocklesstester.fork.mutant;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.pitest.classinfo.ClassName;
import org.pitest.mutationtest.engine.Location;
import org.pitest.mutationtest.engine.Mutater;
import org.pitest.mutationtest.engine.MutationDetails;
import org.pitest.mutationtest.engine.MutationIdentifier;
import org.pitest.mutationtest.engine.gregor.GregorMutater;
import org.pitest.mutationtest.engine.gregor.MethodMutatorFactory;

/**
 * PIT's mutater for one class, for the filters' use only. Some of them build a mutant just to read the changed method.
 * Stock PIT then rewrites the whole class and computes its frames, which is slow and fails when a supertype is missing,
 * so here a mutant holds the one method and is not fit to be loaded.
 */
final class MethodMutater implements Mutater {
    private final byte[] original;
    private final Map<Location, Mutater> byMethod = new HashMap<>();

    MethodMutater(byte[] original) {
        this.original = original;
    }

    @Override
    public List<MutationDetails> findMutations(ClassName name) {
        return mutaterOf(original).findMutations(name);
    }

    @Override
    public org.pitest.mutationtest.engine.Mutant getMutation(MutationIdentifier id) {
        return byMethod.computeIfAbsent(id.getLocation(), method -> mutaterOf(classWithOnly(method)))
                .getMutation(id);
    }

    private static Mutater mutaterOf(byte[] bytes) {
        List<MethodMutatorFactory> mutators = new ArrayList<>();
        for (Change change : Change.values()) {
            mutators.add(change.mutator);
        }
        return new GregorMutater(name -> Optional.of(bytes), method -> true, mutators);
    }

    private byte[] classWithOnly(Location method) {
        ClassReader reader = new ClassReader(original);
        ClassWriter writer = new ClassWriter(reader, 0);
        ClassVisitor filter = new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public void visit(int version, int access, String name, String signature, String parent, String[] others) {
                // The class is marked as Java 6 at most, since PIT computes frames only from Java 7 on.
                super.visit(Math.min(version & 0xFFFF, Opcodes.V1_6), access, name, signature, parent, others);
            }

            @Override
            public MethodVisitor visitMethod(int access, String name, String type, String signature, String[] thrown) {
                boolean wanted = name.equals(method.getMethodName()) && type.equals(method.getMethodDesc());
                return wanted ? super.visitMethod(access, name, type, signature, thrown) : null;
            }
        };
        reader.accept(filter, 0);
        return writer.toByteArray();
    }
}
