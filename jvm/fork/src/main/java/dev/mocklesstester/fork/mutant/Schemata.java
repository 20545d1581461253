package dev.mocklesstester.fork.mutant;

import dev.mocklesstester.fork.wire.Codes.MistakeKind;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.InstructionAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodNode;

/** Builds all the mutants and mistakes of a class into one class file. */
final class Schemata {
    /** Both maps are by the position of an instruction in one method. */
    private final Map<Integer, Map<Change, Integer>> sites = new HashMap<>();

    private final Map<Integer, Map<Integer, Mistake>> mistakesById = new HashMap<>();

    private Schemata() {}

    /** The mutants get consecutive ids from {@code firstId}, and the mistakes from {@code firstMistakeId}. */
    static byte[] weave(
            byte[] original, List<Mutant> mutants, int firstId, List<Mistake> mistakes, int firstMistakeId) {
        Map<String, Schemata> byMethod = new HashMap<>();
        int id = firstId;
        for (Mutant mutant : mutants) {
            Schemata method = byMethod.computeIfAbsent(mutant.method() + mutant.descriptor(), key -> new Schemata());
            for (int position : mutant.positions()) {
                method.sites
                        .computeIfAbsent(position, key -> new EnumMap<>(Change.class))
                        .put(mutant.change(), id);
            }
            id++;
        }
        id = firstMistakeId;
        for (Mistake mistake : mistakes) {
            Schemata method = byMethod.computeIfAbsent(mistake.method + mistake.descriptor, key -> new Schemata());
            method.mistakesById
                    .computeIfAbsent(mistake.position, key -> new TreeMap<>())
                    .put(id++, mistake);
        }

        ClassReader reader = new ClassReader(original);
        ClassNode owner = new ClassNode();
        // PIT counts labels, line numbers and frames as instructions, so none of them may be skipped.
        reader.accept(owner, ClassReader.EXPAND_FRAMES);
        for (MethodNode method : owner.methods) {
            Schemata schemata = byMethod.get(method.name + method.desc);
            if (schemata != null) {
                schemata.weave(owner, method);
            }
        }
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        owner.accept(writer);
        return writer.toByteArray();
    }

    private void weave(ClassNode owner, MethodNode method) {
        InsnList code = method.instructions;
        AbstractInsnNode[] instructions = code.toArray();
        Frames frames = new Frames(owner, method);
        for (int position = 0; position < instructions.length; position++) {
            AbstractInsnNode instruction = instructions[position];
            Map<Integer, Mistake> mistakes = new TreeMap<>();
            Map<Boolean, Integer> dropped = new HashMap<>();
            mistakesById.getOrDefault(position, Map.of()).forEach((id, mistake) -> {
                if (mistake.kind == MistakeKind.DROPPED_CONDITION) {
                    dropped.put(mistake.alwaysJumps, id);
                } else if (mistake.kind == MistakeKind.EARLY_EXIT) {
                    code.insertBefore(
                            instruction,
                            askAndJump(id, Opcodes.IFNE, (LabelNode) instructions[mistake.exit]).instructions);
                } else {
                    mistakes.put(id, mistake);
                }
            });
            LabelNode done = new LabelNode();
            mistakes.forEach((id, mistake) -> code.insertBefore(instruction, detour(id, mistake, frames, done)));

            Map<Change, Integer> ids = sites.get(position);
            InsnList after = new InsnList();
            if (ids == null) {
                frames.pass(instruction);
            } else {
                after.add(new Site(method, instruction, ids, dropped, frames).weave());
            }
            if (mistakes.values().stream().anyMatch(mistake -> !mistake.returns())) {
                after.add(target(done, frames));
            }
            code.insert(instruction, after);
            if (ids != null) {
                code.remove(instruction);
            }
        }
    }

    /** Returns code that makes the mistake and jumps to {@code done} if it is switched on, and otherwise goes on. */
    private static InsnList detour(int id, Mistake mistake, Frames frames, LabelNode done) {
        LabelNode kept = new LabelNode();
        MethodNode buffer = askAndJump(id, Opcodes.IFEQ, kept);
        mistake.code.accept(new InstructionAdapter(buffer));
        if (!mistake.returns()) {
            buffer.instructions.add(new JumpInsnNode(Opcodes.GOTO, done));
        }
        buffer.instructions.add(target(kept, frames));
        return buffer.instructions;
    }

    /** Returns code that asks whether the mistake is switched on, and then has this jump. */
    private static MethodNode askAndJump(int id, int opcode, LabelNode target) {
        MethodNode buffer = new MethodNode();
        InstructionAdapter emit = new InstructionAdapter(buffer);
        emit.iconst(id);
        emit.invokestatic(Type.getInternalName(MutantSwitch.class), "fires", "(I)Z", false);
        buffer.instructions.add(new JumpInsnNode(opcode, target));
        return buffer;
    }

    /** A nop follows, since the next instruction may have a frame of its own, and two cannot share an offset. */
    private static InsnList target(LabelNode label, Frames frames) {
        InsnList target = frames.target(label);
        target.add(new InsnNode(Opcodes.NOP));
        return target;
    }
}
