package dev.mocklesstester.fork.weave;

import dev.mocklesstester.fork.probe.Throws;
import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Tells {@link Throws} of each {@code throw} statement and each call to one of the JDK's precondition helpers. */
final class ThrowWeaver {
    private static final Set<String> PRECONDITIONS =
            Set.of("checkIndex", "checkFromToIndex", "checkFromIndexSize", "requireNonNull", "orElseThrow");

    /** JaCoCo puts a probe of this many instructions just before a throw. */
    private static final int PROBE_LENGTH = 4;

    private ThrowWeaver() {}

    static void weave(MethodNode method) {
        Set<AbstractInsnNode> caught = new HashSet<>();
        for (TryCatchBlockNode block : method.tryCatchBlocks) {
            AbstractInsnNode first = Instructions.next(block.handler);
            if (first != null && first.getOpcode() == Opcodes.ASTORE) {
                caught.add(first);
            }
        }
        InsnList code = method.instructions;
        for (AbstractInsnNode node : code.toArray()) {
            if (node.getOpcode() == Opcodes.ATHROW && !passesOn(node, caught)) {
                code.insertBefore(
                        node,
                        new Instructions().op(Opcodes.DUP).call(Throws.class, "throwing", "(Ljava/lang/Throwable;)V"));
            } else if (node instanceof MethodInsnNode && isPrecondition((MethodInsnNode) node)) {
                code.insertBefore(node, new Instructions().call(Throws.class, "enterPrecondition", "()V"));
                code.insert(node, new Instructions().call(Throws.class, "leavePrecondition", "()V"));
            }
        }
    }

    /** Whether a throw only passes on what was caught, as {@code finally} does. That is no deliberate throw. */
    private static boolean passesOn(AbstractInsnNode thrower, Set<AbstractInsnNode> caught) {
        AbstractInsnNode source = Instructions.previous(thrower);
        if (source != null && source.getOpcode() == Opcodes.BASTORE) {
            for (int i = 0; i < PROBE_LENGTH && source != null; i++) {
                source = Instructions.previous(source);
            }
        }
        if (source != null && source.getOpcode() == Opcodes.CHECKCAST) {
            source = Instructions.previous(source);
        }
        if (source == null || source.getOpcode() != Opcodes.ALOAD) {
            return false;
        }
        int variable = ((VarInsnNode) source).var;
        while (source != null && (source.getOpcode() != Opcodes.ASTORE || ((VarInsnNode) source).var != variable)) {
            source = source.getPrevious();
        }
        // If nothing stores the variable it is a parameter, and we assume that the caller caught the exception.
        return source == null || caught.contains(source);
    }

    private static boolean isPrecondition(MethodInsnNode call) {
        if (!call.owner.startsWith("java/util/") || !PRECONDITIONS.contains(call.name)) {
            return false;
        }
        // javac itself writes `dup; requireNonNull; pop` before a method reference, an inner `new` or a switch.
        AbstractInsnNode before = Instructions.previous(call);
        return before == null || before.getOpcode() != Opcodes.DUP;
    }
}
