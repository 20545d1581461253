package dev.mocklesstester.fork.mutant;

import java.util.Arrays;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.InstructionAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** An instruction that has mutants, and the code that takes its place. */
final class Site {
    private static final String SWITCH = Type.getInternalName(MutantSwitch.class);
    private static final Type OBJECT = Type.getType(Object.class);

    /** These types are in the order in which the JVM numbers the variants of an instruction. */
    private static final Type[] NUMBERS = {Type.INT_TYPE, Type.LONG_TYPE, Type.FLOAT_TYPE, Type.DOUBLE_TYPE};

    private final Type returnType;
    private final AbstractInsnNode original;
    private final int opcode;
    private final Map<Change, Integer> ids;
    private final Map<Boolean, Integer> dropped;
    private final Frames frames;
    private final MethodNode buffer = new MethodNode();
    private final InsnList code = buffer.instructions;
    private final InstructionAdapter emit = new InstructionAdapter(buffer);

    /** @param dropped the ids of the mistakes that drop a jump's condition, by whether it then always jumps */
    Site(
            MethodNode method,
            AbstractInsnNode original,
            Map<Change, Integer> ids,
            Map<Boolean, Integer> dropped,
            Frames frames) {
        this.dropped = dropped;
        this.returnType = Type.getReturnType(method.desc);
        this.original = original;
        this.opcode = original.getOpcode();
        this.ids = ids;
        this.frames = frames;
    }

    /** Returns the code that replaces the instruction, and advances {@link #frames} past the instruction. */
    InsnList weave() {
        if (original instanceof MethodInsnNode) {
            voidCall((MethodInsnNode) original);
            return code;
        }
        if (original instanceof JumpInsnNode) {
            jump(((JumpInsnNode) original).label);
        } else if (original instanceof IincInsnNode) {
            increment((IincInsnNode) original);
        } else if (ids.containsKey(Change.MATH)) {
            math();
        } else if (ids.containsKey(Change.REMOVED_MINUS)) {
            Type type = NUMBERS[opcode - Opcodes.INEG];
            ask("minus", Change.REMOVED_MINUS, type, type);
        } else {
            ids.keySet().forEach(this::result);
            emit.visitInsn(opcode);
        }
        frames.pass(original);
        return code;
    }

    private void jump(LabelNode target) {
        boolean withNull = opcode == Opcodes.IFNULL || opcode == Opcodes.IFNONNULL;
        if (withNull || opcode == Opcodes.IF_ACMPEQ || opcode == Opcodes.IF_ACMPNE) {
            if (withNull) {
                emit.aconst(null);
            }
            ask("same", Change.NEGATED_CONDITION, Type.BOOLEAN_TYPE, OBJECT, OBJECT);
            boolean whenSame = opcode == Opcodes.IFNULL || opcode == Opcodes.IF_ACMPEQ;
            jumpIf(whenSame, target);
            return;
        }
        boolean withZero = opcode <= Opcodes.IFLE;
        if (withZero) {
            emit.iconst(0);
        }
        emit.iconst(withZero ? opcode - Opcodes.IFEQ + Opcodes.IF_ICMPEQ : opcode);
        emit.iconst(ids.getOrDefault(Change.BOUNDARY, MutantSwitch.NONE));
        emit.iconst(ids.getOrDefault(Change.NEGATED_CONDITION, MutantSwitch.NONE));
        emit.invokestatic(SWITCH, "compare", "(IIIII)Z", false);
        jumpIf(true, target);
    }

    /** Jumps if the boolean on the stack has this value. */
    private void jumpIf(boolean value, LabelNode target) {
        if (!dropped.isEmpty()) {
            emit.iconst(dropped.getOrDefault(value, MutantSwitch.NONE));
            emit.iconst(dropped.getOrDefault(!value, MutantSwitch.NONE));
            emit.invokestatic(SWITCH, "forced", "(ZII)Z", false);
        }
        code.add(new JumpInsnNode(value ? Opcodes.IFNE : Opcodes.IFEQ, target));
    }

    private void increment(IincInsnNode increment) {
        emit.load(increment.var, Type.INT_TYPE);
        emit.iconst(increment.incr);
        ask("increment", Change.INCREMENT, Type.INT_TYPE, Type.INT_TYPE, Type.INT_TYPE);
        emit.store(increment.var, Type.INT_TYPE);
    }

    private void math() {
        int variant = opcode < Opcodes.ISHL ? (opcode - Opcodes.IADD) % 4 : (opcode - Opcodes.ISHL) % 2;
        if (opcode == Opcodes.LSHL || opcode == Opcodes.LSHR || opcode == Opcodes.LUSHR) {
            emit.visitInsn(Opcodes.I2L);
        }
        emit.iconst(opcode - variant);
        Type type = NUMBERS[variant];
        ask("math", Change.MATH, type, type, type, Type.INT_TYPE);
    }

    private void voidCall(MethodInsnNode call) {
        LabelNode kept = new LabelNode();
        LabelNode done = new LabelNode();
        ask("fires", Change.REMOVED_CALL, Type.BOOLEAN_TYPE);
        code.add(new JumpInsnNode(Opcodes.IFEQ, kept));
        Type[] arguments = Type.getArgumentTypes(call.desc);
        for (int i = arguments.length - 1; i >= 0; i--) {
            emit.visitInsn(arguments[i].getSize() == 2 ? Opcodes.POP2 : Opcodes.POP);
        }
        if (opcode != Opcodes.INVOKESTATIC) {
            emit.pop();
        }
        code.add(new JumpInsnNode(Opcodes.GOTO, done));
        code.add(frames.target(kept));
        code.add(call.clone(Map.of()));
        frames.pass(call);
        code.add(frames.target(done));
        // A nop follows, since the next instruction may have a frame of its own, and two cannot share an offset.
        emit.nop();
    }

    private void result(Change change) {
        if (change == Change.RETURN_NULL) {
            // Null is returned by a jump, since a cast from Object fails on a return type that the class cannot access.
            LabelNode kept = new LabelNode();
            emit.dup();
            ask("returnsNull", change, Type.BOOLEAN_TYPE, OBJECT);
            code.add(new JumpInsnNode(Opcodes.IFEQ, kept));
            emit.aconst(null);
            emit.areturn(OBJECT);
            code.add(frames.target(kept));
        } else if (change == Change.RETURN_EMPTY) {
            emit.aconst(returnType.getClassName());
            ask("emptyResult", change, OBJECT, OBJECT, Type.getType(String.class));
            emit.checkcast(returnType);
        } else if (change == Change.RETURN_ZERO) {
            Type type = NUMBERS[opcode - Opcodes.IRETURN];
            ask("zeroResult", change, type, type);
        } else {
            emit.iconst(change == Change.RETURN_TRUE ? 1 : 0);
            ask("booleanResult", change, returnType, returnType, Type.BOOLEAN_TYPE);
        }
    }

    /** Emits a call of a {@link MutantSwitch} method with the operands on the stack, and then the mutant's id. */
    private void ask(String name, Change change, Type result, Type... operands) {
        Type[] parameters = Arrays.copyOf(operands, operands.length + 1);
        parameters[operands.length] = Type.INT_TYPE;
        emit.iconst(ids.get(change));
        emit.invokestatic(SWITCH, name, Type.getMethodDescriptor(result, parameters), false);
    }
}
