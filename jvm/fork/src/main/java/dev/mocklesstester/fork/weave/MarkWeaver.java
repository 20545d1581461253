package dev.mocklesstester.fork.weave;

import dev.mocklesstester.fork.probe.Marks;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

/** Makes a method tell {@link Marks} of its changed lines and of what it returns. */
public final class MarkWeaver {
    private MarkWeaver() {}

    public static void markStart(MethodNode method, int change) {
        method.instructions.insert(hit(change));
    }

    public static void markEntry(MethodNode method, int change) {
        method.instructions.insert(new Instructions().push(change).call(Marks.class, "enter", "(I)V"));
    }

    public static void markLine(MethodNode method, int line, int change) {
        for (AbstractInsnNode node : method.instructions.toArray()) {
            AbstractInsnNode first = node instanceof LineNumberNode && ((LineNumberNode) node).line == line
                    ? Instructions.next(node)
                    : null;
            // A stack map frame names a `new` by its label, so nothing may come between the two.
            if (first != null && first.getOpcode() == Opcodes.NEW) {
                method.instructions.insert(first, hit(change));
            } else if (first != null) {
                method.instructions.insertBefore(first, hit(change));
            }
        }
    }

    public static void markReturns(MethodNode method) {
        Type type = Type.getReturnType(method.desc);
        if (type.getSort() == Type.VOID) {
            return;
        }
        String parameter = type.getSort() >= Type.ARRAY
                ? "Ljava/lang/Object;"
                : type.getSort() <= Type.INT ? "I" : type.getDescriptor();
        for (AbstractInsnNode node : method.instructions.toArray()) {
            if (node.getOpcode() == type.getOpcode(Opcodes.IRETURN)) {
                Instructions copy = new Instructions().op(type.getSize() == 2 ? Opcodes.DUP2 : Opcodes.DUP);
                method.instructions.insertBefore(node, copy.call(Marks.class, "gave", "(" + parameter + ")V"));
            }
        }
    }

    private static InsnList hit(int change) {
        return new Instructions().push(change).call(Marks.class, "hit", "(I)V");
    }
}
