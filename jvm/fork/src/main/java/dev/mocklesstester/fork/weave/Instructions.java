package dev.mocklesstester.fork.weave;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Builds and reads the short instruction sequences that probes consist of. */
final class Instructions {
    private final InsnList list = new InsnList();

    Instructions op(int opcode) {
        list.add(new InsnNode(opcode));
        return this;
    }

    Instructions push(int value) {
        list.add(value == (short) value ? new IntInsnNode(Opcodes.SIPUSH, value) : new LdcInsnNode(value));
        return this;
    }

    Instructions push(String text) {
        list.add(new LdcInsnNode(text));
        return this;
    }

    InsnList call(Class<?> owner, String name, String descriptor) {
        list.add(new MethodInsnNode(Opcodes.INVOKESTATIC, Type.getInternalName(owner), name, descriptor, false));
        return list;
    }

    /** Returns the previous real instruction, past labels, frames and line numbers, or null at the start. */
    static AbstractInsnNode previous(AbstractInsnNode instruction) {
        AbstractInsnNode node = instruction.getPrevious();
        while (node != null && node.getOpcode() < 0) {
            node = node.getPrevious();
        }
        return node;
    }

    static AbstractInsnNode next(AbstractInsnNode instruction) {
        AbstractInsnNode node = instruction.getNext();
        while (node != null && node.getOpcode() < 0) {
            node = node.getNext();
        }
        return node;
    }

    /** Returns the integer that an instruction pushes, or null if it pushes no constant one. */
    static Integer constant(AbstractInsnNode node) {
        int opcode = node.getOpcode();
        if (opcode >= Opcodes.ICONST_M1 && opcode <= Opcodes.ICONST_5) {
            return opcode - Opcodes.ICONST_0;
        }
        if (opcode == Opcodes.BIPUSH || opcode == Opcodes.SIPUSH) {
            return ((IntInsnNode) node).operand;
        }
        Object loaded = node instanceof LdcInsnNode ? ((LdcInsnNode) node).cst : null;
        return loaded instanceof Integer ? (Integer) loaded : null;
    }
}
