package dev.mocklesstester.fork.mutant;

import dev.mocklesstester.fork.wire.Codes.MistakeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.InstructionAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** The {@link Mistake}s of a method that does nothing. It returns null, zero, false or, if it is fluent, itself. */
public final class EmptiedBody {
    /** A method that ends in a call of a fluent one is fluent too. So many of these calls are followed. */
    private static final int MOST_DELEGATIONS = 3;

    private static final Set<Integer> DEFAULTS =
            Set.of(Opcodes.ACONST_NULL, Opcodes.ICONST_0, Opcodes.LCONST_0, Opcodes.FCONST_0, Opcodes.DCONST_0);

    private EmptiedBody() {}

    /** A constructor must still call the next one, so it has no such mistake if it does nothing else. */
    static Optional<Mistake> of(ClassNode owner, MethodNode method) {
        AbstractInsnNode start = method.name.equals("<init>") ? afterSuperCall(method) : method.instructions.getFirst();
        if (start == null) {
            return Optional.empty();
        }
        int position = method.instructions.indexOf(start);
        boolean isFluent = isFluent(owner, method);
        return Optional.of(new Mistake(
                MistakeKind.EMPTIED_BODY,
                owner.name,
                method,
                0,
                position,
                code -> returnAtOnce(method, isFluent, code)));
    }

    /** Writes the whole of the emptied body. */
    public static void returnAtOnce(MethodNode method, boolean isFluent, InstructionAdapter code) {
        Type result = Type.getReturnType(method.desc);
        if (isFluent) {
            code.visitVarInsn(Opcodes.ALOAD, 0);
        } else if (result.getSort() != Type.VOID) {
            pushDefault(result, code);
        }
        code.areturn(result);
    }

    public static boolean isFluent(ClassNode owner, MethodNode method) {
        return isFluent(owner, method, MOST_DELEGATIONS);
    }

    /** Returns the receiver or else the first argument that has the result's type, as {@code times(1)} might. */
    static Optional<Mistake> returningInput(ClassNode owner, MethodNode method) {
        Type result = Type.getReturnType(method.desc);
        List<Type> inputs = new ArrayList<>(List.of(Type.getArgumentTypes(method.desc)));
        if ((method.access & Opcodes.ACC_STATIC) == 0) {
            inputs.add(0, Type.getObjectType(owner.name));
        }
        int index = inputs.indexOf(result);
        if (index < 0 || result.equals(Type.getType(Object.class)) || isFluent(owner, method, MOST_DELEGATIONS)) {
            return Optional.empty();
        }
        int slot = inputs.subList(0, index).stream().mapToInt(Type::getSize).sum();
        return Optional.of(new Mistake(MistakeKind.RETURNED_INPUT, owner.name, method, 0, 0, code -> {
            code.load(slot, result);
            code.areturn(result);
        }));
    }

    static void pushDefault(Type type, InstructionAdapter code) {
        if (type.getSort() >= Type.ARRAY) {
            code.aconst(null);
        } else {
            code.iconst(0);
            code.cast(Type.INT_TYPE, type.getSort() > Type.INT ? type : Type.INT_TYPE);
        }
    }

    static boolean isDefault(AbstractInsnNode constant) {
        return DEFAULTS.contains(constant.getOpcode());
    }

    private static AbstractInsnNode afterSuperCall(MethodNode constructor) {
        int unfinishedObjects = 0;
        for (AbstractInsnNode instruction : constructor.instructions) {
            if (instruction.getOpcode() == Opcodes.NEW) {
                unfinishedObjects++;
            } else if (instruction instanceof MethodInsnNode
                    && ((MethodInsnNode) instruction).name.equals("<init>")
                    && unfinishedObjects-- == 0) {
                AbstractInsnNode next = instruction.getNext();
                while (next.getOpcode() < 0) {
                    next = next.getNext();
                }
                return next.getOpcode() == Opcodes.RETURN ? null : instruction.getNext();
            }
        }
        return null;
    }

    private static boolean isFluent(ClassNode owner, MethodNode method, int delegations) {
        if ((method.access & Opcodes.ACC_STATIC) != 0) {
            return false;
        }
        for (AbstractInsnNode instruction : method.instructions) {
            if (instruction.getOpcode() != Opcodes.ARETURN) {
                continue;
            }
            AbstractInsnNode source = instruction.getPrevious();
            if (source.getOpcode() == Opcodes.ALOAD && ((VarInsnNode) source).var == 0) {
                return true;
            }
            if (source instanceof MethodInsnNode && delegations > 0) {
                MethodInsnNode call = (MethodInsnNode) source;
                if (call.owner.equals(owner.name)
                        && Type.getReturnType(call.desc).equals(Type.getReturnType(method.desc))
                        && owner.methods.stream()
                                .filter(callee -> callee.name.equals(call.name) && callee.desc.equals(call.desc))
                                .anyMatch(callee -> isFluent(owner, callee, delegations - 1))) {
                    return true;
                }
            }
        }
        return false;
    }
}
