package dev.mocklesstester.fork.mutant;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Builds all the mutants of a class into one class file. */
final class Schemata {
    private Schemata() {}

    /** The mutants get consecutive ids from {@code firstId}. */
    static byte[] weave(byte[] original, List<Mutant> mutants, int firstId) {
        Map<String, Map<Integer, Map<Change, Integer>>> sitesByMethod = new HashMap<>();
        int id = firstId;
        for (Mutant mutant : mutants) {
            Map<Integer, Map<Change, Integer>> sites =
                    sitesByMethod.computeIfAbsent(mutant.method().concat(mutant.descriptor()), key -> new HashMap<>());
            for (int position : mutant.positions()) {
                sites.computeIfAbsent(position, key -> new EnumMap<>(Change.class))
                        .put(mutant.change(), id);
            }
            id++;
        }

        ClassReader reader = new ClassReader(original);
        ClassNode owner = new ClassNode();
        // PIT counts labels, line numbers and frames as instructions, so none of them may be skipped.
        reader.accept(owner, ClassReader.EXPAND_FRAMES);
        for (MethodNode method : owner.methods) {
            Map<Integer, Map<Change, Integer>> sites = sitesByMethod.get(method.name.concat(method.desc));
            if (sites != null) {
                weave(owner, method, sites);
            }
        }
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        owner.accept(writer);
        return writer.toByteArray();
    }

    private static void weave(ClassNode owner, MethodNode method, Map<Integer, Map<Change, Integer>> sites) {
        AbstractInsnNode[] instructions = method.instructions.toArray();
        Frames frames = new Frames(owner, method);
        for (int position = 0; position < instructions.length; position++) {
            AbstractInsnNode instruction = instructions[position];
            Map<Change, Integer> ids = sites.get(position);
            if (ids == null) {
                frames.pass(instruction);
            } else {
                method.instructions.insert(instruction, new Site(method, instruction, ids, frames).weave());
                method.instructions.remove(instruction);
            }
        }
    }
}
