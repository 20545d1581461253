package dev.mocklesstester.fork.mutant;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.AnalyzerAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Tracks the types of a method's locals and stack as the verifier does, to write the stack map frames of the jumps that
 * {@link Site} adds. Those only join paths with equal types, so no class hierarchy is needed.
 */
final class Frames {
    private final InsnList code;
    private final Map<Label, LabelNode> labels = new HashMap<>();

    /** This is null for an old class file, in which the JVM infers types instead of reading frames. */
    private final AnalyzerAdapter types;

    Frames(ClassNode owner, MethodNode method) {
        code = method.instructions;
        boolean framed = (owner.version & 0xFFFF) >= Opcodes.V1_6;
        for (AbstractInsnNode instruction : code) {
            framed &= instruction.getOpcode() != Opcodes.JSR;
        }
        types = framed ? new AnalyzerAdapter(owner.name, method.access, method.name, method.desc, null) : null;
    }

    /** Moves past the method's next original instruction. */
    void pass(AbstractInsnNode instruction) {
        if (types == null) {
            return;
        }
        if (instruction instanceof LabelNode) {
            labels.put(((LabelNode) instruction).getLabel(), (LabelNode) instruction);
        } else if (instruction.getOpcode() == Opcodes.NEW) {
            // A frame names an object under construction by the label of its allocation.
            LabelNode allocation = new LabelNode();
            code.insertBefore(instruction, allocation);
            pass(allocation);
        }
        instruction.accept(types);
    }

    /** Returns a jump target with a frame of the types that hold at this point. */
    InsnList target(LabelNode label) {
        InsnList target = new InsnList();
        target.add(label);
        // A Java 6 class may lack frames, and then nothing is known after a jump.
        if (types != null && types.locals != null) {
            Object[] locals = entries(types.locals);
            Object[] stack = entries(types.stack);
            target.add(new FrameNode(Opcodes.F_NEW, locals.length, locals, stack.length, stack));
        }
        return target;
    }

    private Object[] entries(List<Object> slots) {
        List<Object> entries = new ArrayList<>();
        int slot = 0;
        while (slot < slots.size()) {
            Object type = slots.get(slot);
            entries.add(type instanceof Label ? labels.get(type) : type);
            slot += Opcodes.LONG.equals(type) || Opcodes.DOUBLE.equals(type) ? 2 : 1;
        }
        return entries.toArray();
    }
}
