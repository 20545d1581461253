package dev.mocklesstester.fork.weave;

import dev.mocklesstester.fork.probe.CaughtCrashes;
import dev.mocklesstester.fork.probe.Throws;
import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Tells {@link Throws} of each {@code throw} statement, call to a precondition helper of the JDK, and null check. */
final class ThrowWeaver {
    private static final Set<String> PRECONDITIONS =
            Set.of("checkIndex", "checkFromToIndex", "checkFromIndexSize", "requireNonNull", "orElseThrow");

    private static final Set<String> NULL_CHECKS = Set.of("requireNonNull", "checkNotNull", "notNull");

    /** JaCoCo puts a probe of this many instructions just before a throw. */
    private static final int PROBE_LENGTH = 4;

    private ThrowWeaver() {}

    static void weave(String owner, MethodNode method) {
        String site = owner.replace('/', '.');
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
                Instructions arguments = new Instructions().op(Opcodes.DUP).push(site);
                code.insertBefore(
                        node, arguments.call(Throws.class, "throwing", "(Ljava/lang/Throwable;Ljava/lang/String;)V"));
            } else if (node instanceof MethodInsnNode && !isWrittenByJavac((MethodInsnNode) node)) {
                weaveCall(site, method, (MethodInsnNode) node);
            }
        }
        weaveCatches(method);
    }

    /** Shows {@link CaughtCrashes} what each {@code catch} block is given. A {@code finally} block has no type. */
    private static void weaveCatches(MethodNode method) {
        Set<AbstractInsnNode> handlers = new HashSet<>();
        for (TryCatchBlockNode block : method.tryCatchBlocks) {
            if (block.type != null && handlers.add(block.handler)) {
                InsnList probe = new Instructions()
                        .op(Opcodes.DUP)
                        .call(CaughtCrashes.class, "caught", "(Ljava/lang/Throwable;)V");
                method.instructions.insertBefore(Instructions.next(block.handler), probe);
            }
        }
    }

    private static void weaveCall(String site, MethodNode method, MethodInsnNode call) {
        InsnList code = method.instructions;
        if (call.getOpcode() == Opcodes.INVOKESTATIC && NULL_CHECKS.contains(call.name)) {
            Instructions ofParameter = new Instructions().push(checksParameter(method, call) ? 1 : 0);
            code.insertBefore(call, ofParameter.call(Throws.class, "enterNullCheck", "(Z)V"));
            code.insert(call, new Instructions().call(Throws.class, "leaveNullCheck", "()V"));
        }
        if (call.owner.startsWith("java/util/") && PRECONDITIONS.contains(call.name)) {
            Instructions arguments = new Instructions().push(site);
            code.insertBefore(call, arguments.call(Throws.class, "enterPrecondition", "(Ljava/lang/String;)V"));
            code.insert(call, new Instructions().call(Throws.class, "leavePrecondition", "()V"));
        }
    }

    /** Whether the first argument of a null check is a parameter. It is taken to be one behind a computed message. */
    private static boolean checksParameter(MethodNode method, MethodInsnNode check) {
        AbstractInsnNode source = Instructions.previous(check);
        for (int i = Type.getArgumentTypes(check.desc).length; i > 1 && source != null; i--) {
            if (source.getOpcode() == Opcodes.ANEWARRAY) {
                source = Instructions.previous(source);
            } else if (source.getOpcode() != Opcodes.LDC && source.getOpcode() != Opcodes.GETSTATIC) {
                return true;
            }
            source = Instructions.previous(source);
        }
        int receivers = (method.access & Opcodes.ACC_STATIC) == 0 ? 1 : 0;
        int parameterSlots = (Type.getArgumentsAndReturnSizes(method.desc) >> 2) - 1 + receivers;
        return source instanceof VarInsnNode && ((VarInsnNode) source).var < parameterSlots;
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

    /** javac itself writes {@code dup; requireNonNull; pop} before a method reference, an inner new or a switch. */
    private static boolean isWrittenByJavac(MethodInsnNode call) {
        AbstractInsnNode before = Instructions.previous(call);
        return before != null && before.getOpcode() == Opcodes.DUP;
    }
}
