package dev.mocklesstester.guard;

import static org.objectweb.asm.Opcodes.*;

import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Recognises what compilers write for a few idioms, from an instruction's neighbours. */
final class Idioms {
    private Idioms() {}

    /** Whether the value is compared with a constant, or kept in a local variable, as in double-checked locking. */
    static boolean isTested(AbstractInsnNode read) {
        AbstractInsnNode user = next(read);
        while (opcode(user) >= ACONST_NULL && opcode(user) <= LDC || isCopy(user)) {
            user = next(user);
        }
        if (user instanceof MethodInsnNode) {
            MethodInsnNode call = (MethodInsnNode) user;
            // A call of ours counts, since branch probes and mutant switches stand between a value and its comparison.
            return call.name.equals("isNaN") || isOurs(call) && !call.name.equals("math");
        }
        int opcode = opcode(user);
        return opcode >= LCMP && opcode <= IF_ACMPNE
                || opcode == IFNULL
                || opcode == IFNONNULL
                || opcode >= ISTORE && opcode <= ASTORE;
    }

    /** Whether the value is the subject of a {@code synchronized} block. */
    static boolean isLocked(AbstractInsnNode read) {
        AbstractInsnNode user = next(read);
        while (opcode(user) == DUP || opcode(user) == ASTORE || opcode(user) == ALOAD) {
            user = next(user);
        }
        return opcode(user) == MONITORENTER;
    }

    static boolean isIncrement(AbstractInsnNode write) {
        AbstractInsnNode sum = producer(write);
        int step = sum == null ? -1 : opcode(previous(sum));
        return (opcode(sum) == IADD || opcode(sum) == LADD) && (step == ICONST_1 || step == LCONST_1);
    }

    static boolean storesParameter(MethodNode method, AbstractInsnNode write) {
        AbstractInsnNode load = producer(write);
        int slots = (Type.getArgumentsAndReturnSizes(method.desc) >> 2) - ((method.access & ACC_STATIC) == 0 ? 0 : 1);
        return opcode(load) >= ILOAD && opcode(load) <= ALOAD && ((VarInsnNode) load).var < slots;
    }

    /** Whether an object stores itself in a field of its class, as one that is its own UTC view does. */
    static boolean storesItself(MethodNode method, FieldInsnNode put) {
        AbstractInsnNode load = producer(put);
        boolean isThis = (method.access & ACC_STATIC) == 0 && opcode(load) == ALOAD && ((VarInsnNode) load).var == 0;
        return isThis
                && put.getOpcode() == PUTFIELD
                && opcode(previous(load)) == ALOAD
                && ((VarInsnNode) previous(load)).var == 0;
    }

    static boolean isOurs(MethodInsnNode call) {
        return Names.isOurs(call.owner);
    }

    static int opcode(AbstractInsnNode instruction) {
        return instruction == null ? -1 : instruction.getOpcode();
    }

    /** Returns the next real instruction, past labels, line numbers and frames. */
    static AbstractInsnNode next(AbstractInsnNode instruction) {
        AbstractInsnNode next = instruction.getNext();
        while (next != null && next.getOpcode() < 0) {
            next = next.getNext();
        }
        return next;
    }

    static AbstractInsnNode previous(AbstractInsnNode instruction) {
        AbstractInsnNode previous = instruction.getPrevious();
        while (previous != null && previous.getOpcode() < 0) {
            previous = previous.getPrevious();
        }
        return previous;
    }

    private static AbstractInsnNode producer(AbstractInsnNode write) {
        AbstractInsnNode before = previous(write);
        return isCopy(before) ? previous(before) : before;
    }

    private static boolean isCopy(AbstractInsnNode instruction) {
        return opcode(instruction) >= DUP && opcode(instruction) <= DUP2_X2;
    }
}
