package dev.mocklesstester.fork.mutant;

import dev.mocklesstester.fork.wire.Codes.MistakeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.InstructionAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Lists the {@link Mistake}s that could be made in one method. */
final class Mistakes {
    /** Each mistake costs a run for each test that reaches it. An emptied body does not count towards these limits. */
    private static final int MOST_PER_METHOD = 64;

    private static final int MOST_PER_CLASS = 600;

    private static final Set<String> COMMUTATIVE = Set.of("min", "max", "equals", "deepEquals", "hash", "sum");

    /** The input that shows such a call to be dropped also shows its arguments to be swapped. */
    private static final Set<String> REPLACEMENTS = Set.of("replace", "replaceAll", "replaceFirst");

    /** An overload that hands on 0 gets this in its place. A 1 is often rounded down, or means the same. */
    private static final int OTHER_DEFAULT = 10;

    private static final Set<String> TEXT_BUILDERS = Set.of("java/lang/StringBuilder", "java/lang/StringBuffer");
    private static final Type OBJECT = Type.getType(Object.class);

    private final ClassNode owner;
    private final MethodNode method;
    private final Siblings siblings;
    private final List<Mistake> found = new ArrayList<>();
    private int position;
    private int line;

    private Mistakes(ClassNode owner, MethodNode method, Siblings siblings) {
        this.owner = owner;
        this.method = method;
        this.siblings = siblings;
    }

    static List<Mistake> of(byte[] original, List<Mutant> mutants, Siblings siblings) {
        ClassNode owner = new ClassNode();
        new ClassReader(original).accept(owner, ClassReader.EXPAND_FRAMES);
        List<Mistake> all = new ArrayList<>();
        List<Mistake> slips = new ArrayList<>();
        for (MethodNode method : owner.methods) {
            boolean isSynthetic = (method.access & Opcodes.ACC_SYNTHETIC) != 0;
            boolean isWritten = !isSynthetic || method.name.startsWith("lambda$");
            if (method.instructions.size() == 0 || !isWritten || method.name.equals("<clinit>")) {
                continue;
            }
            if (!isSynthetic) {
                EmptiedBody.of(owner, method).ifPresent(all::add);
                EmptiedBody.returningInput(owner, method).ifPresent(slips::add);
            }
            // No test states a hash code's value, so none could notice a slip in it.
            if (!method.name.equals("hashCode")) {
                List<Mistake> own = new Mistakes(owner, method, siblings).find();
                own.addAll(FlowMistakes.of(owner, method, mutants));
                slips.addAll(spread(own, MOST_PER_METHOD));
            }
        }
        all.addAll(spread(slips, MOST_PER_CLASS));
        return all;
    }

    /** Keeps at most so many, at even distances. */
    private static List<Mistake> spread(List<Mistake> mistakes, int most) {
        int count = Math.min(most, mistakes.size());
        List<Mistake> kept = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            kept.add(mistakes.get(i * mistakes.size() / count));
        }
        return kept;
    }

    private List<Mistake> find() {
        for (AbstractInsnNode instruction : method.instructions) {
            if (instruction instanceof LineNumberNode) {
                line = ((LineNumberNode) instruction).line;
            } else if (instruction instanceof MethodInsnNode && !leadsToThrow(instruction)) {
                inCall((MethodInsnNode) instruction);
            } else if (instruction instanceof FieldInsnNode && !leadsToThrow(instruction)) {
                inFieldAccess((FieldInsnNode) instruction);
            } else if (instruction.getOpcode() == Opcodes.ICONST_0 || instruction.getOpcode() == Opcodes.ICONST_1) {
                inDefault(instruction);
            }
            position++;
        }
        return found;
    }

    private void inCall(MethodInsnNode call) {
        // javac itself writes `dup; requireNonNull; pop` before a method reference or an inner `new`.
        boolean isNullCheck = call.name.equals("requireNonNull") || call.name.equals("getClass");
        if (isLogging(call.owner) || isNullCheck && call.getPrevious().getOpcode() == Opcodes.DUP) {
            return;
        }
        Type[] parameters = Type.getArgumentTypes(call.desc);
        boolean maySwap = !COMMUTATIVE.contains(call.name) && !REPLACEMENTS.contains(call.name);
        for (int first = 0; first < parameters.length && maySwap; first++) {
            int second = first + 1;
            while (second < parameters.length && !parameters[second].equals(parameters[first])) {
                second++;
            }
            // Two parameters that are erased to Object, as in `Map.put`, mostly have different types in the source.
            if (second < parameters.length && !parameters[first].equals(OBJECT)) {
                swapArguments(call, parameters, first, second);
            }
        }
        dropCall(call, parameters);
        siblings.ofCall(owner, method, call)
                .ifPresent(name -> add(
                        MistakeKind.SIBLING,
                        code -> code.visitMethodInsn(call.getOpcode(), call.owner, name, call.desc, call.itf)));
    }

    /** Changes the flag or the zero that a method hands on as the last argument to another of its class. */
    private void inDefault(AbstractInsnNode constant) {
        MethodInsnNode call = constant.getNext() instanceof MethodInsnNode ? (MethodInsnNode) constant.getNext() : null;
        Type[] parameters =
                call == null || !call.owner.equals(owner.name) ? new Type[0] : Type.getArgumentTypes(call.desc);
        Type last = parameters.length == 0 ? Type.VOID_TYPE : parameters[parameters.length - 1];
        boolean isZero = constant.getOpcode() == Opcodes.ICONST_0;
        if (last.equals(Type.BOOLEAN_TYPE)) {
            add(MistakeKind.SIBLING, code -> code.iconst(isZero ? 1 : 0));
        } else if (last.equals(Type.INT_TYPE) && isZero && call.name.equals(method.name)) {
            add(MistakeKind.SIBLING, code -> code.iconst(OTHER_DEFAULT));
        }
    }

    private void swapArguments(MethodInsnNode call, Type[] parameters, int first, int second) {
        int firstFreeLocal = method.maxLocals;
        add(MistakeKind.SWAPPED_ARGUMENTS, code -> {
            for (int i = parameters.length - 1; i >= first; i--) {
                code.store(firstFreeLocal + 2 * i, parameters[i]);
            }
            for (int i = first; i < parameters.length; i++) {
                int source = i == first ? second : i == second ? first : i;
                code.load(firstFreeLocal + 2 * source, parameters[i]);
            }
            call.accept(code);
        });
    }

    /** Drops a call whose result is discarded, or leaves {@code x} for {@code x.trim()}. PIT drops the void calls. */
    private void dropCall(MethodInsnNode call, Type[] parameters) {
        Type result = Type.getReturnType(call.desc);
        if (result.getSort() == Type.VOID) {
            return;
        }
        List<Type> operands = new ArrayList<>(List.of(parameters));
        if (call.getOpcode() != Opcodes.INVOKESTATIC) {
            operands.add(0, Type.getObjectType(call.owner));
        }
        int next = call.getNext().getOpcode();
        if (next == Opcodes.POP || next == Opcodes.POP2) {
            add(MistakeKind.DROPPED_CALL, code -> {
                pop(operands, code);
                EmptiedBody.pushDefault(result, code);
            });
        } else if (!operands.isEmpty() && operands.get(0).equals(result) && !TEXT_BUILDERS.contains(call.owner)) {
            add(MistakeKind.DROPPED_CALL, code -> pop(operands.subList(1, operands.size()), code));
        }
    }

    private void inFieldAccess(FieldInsnNode access) {
        // The compiler's own fields, such as `this$0`, have a dollar sign.
        if (access.name.contains("$") || isLogging(access.desc.substring(1))) {
            return;
        }
        if (access.getOpcode() != Opcodes.PUTFIELD) {
            siblings.ofField(owner, access)
                    .ifPresent(name -> add(
                            MistakeKind.SIBLING,
                            code -> code.visitFieldInsn(access.getOpcode(), access.owner, name, access.desc)));
        } else if (!method.name.equals("<init>") || !EmptiedBody.isDefault(access.getPrevious())) {
            add(MistakeKind.DROPPED_ASSIGNMENT, code -> pop(List.of(OBJECT, Type.getType(access.desc)), code));
            assignOtherParameter(access);
        }
    }

    /** Makes {@code this.to = from} of {@code this.to = to}, if both parameters have the field's type. */
    private void assignOtherParameter(FieldInsnNode assignment) {
        Type type = Type.getType(assignment.desc);
        List<Integer> slots = new ArrayList<>();
        int slot = (method.access & Opcodes.ACC_STATIC) == 0 ? 1 : 0;
        for (Type parameter : Type.getArgumentTypes(method.desc)) {
            if (parameter.equals(type)) {
                slots.add(slot);
            }
            slot += parameter.getSize();
        }
        AbstractInsnNode source = assignment;
        while (source != null && !(source instanceof VarInsnNode)) {
            source = source.getPrevious();
        }
        int index = source == null ? -1 : slots.indexOf(((VarInsnNode) source).var);
        if (index >= 0 && slots.size() > 1 && !type.equals(OBJECT)) {
            add(MistakeKind.SIBLING, code -> {
                pop(List.of(type), code);
                code.load(slots.get(index == 0 ? 1 : index - 1), type);
                assignment.accept(code);
            });
        }
    }

    private void add(MistakeKind kind, Consumer<InstructionAdapter> code) {
        found.add(new Mistake(kind, owner.name, method, line, position, code));
    }

    private static void pop(List<Type> operands, InstructionAdapter code) {
        for (int i = operands.size() - 1; i >= 0; i--) {
            code.visitInsn(operands.get(i).getSize() == 2 ? Opcodes.POP2 : Opcodes.POP);
        }
    }

    /** Whether a throw follows with no branch between. Such code only words the exception. */
    private static boolean leadsToThrow(AbstractInsnNode instruction) {
        AbstractInsnNode next = instruction;
        while (next != null && !(next instanceof JumpInsnNode) && !(next instanceof FrameNode)) {
            if (next.getOpcode() == Opcodes.ATHROW) {
                return true;
            }
            next = next.getNext();
        }
        return false;
    }

    private static boolean isLogging(String className) {
        return Stream.of("/logging/", "/log4j/", "/slf4j/").anyMatch(className::contains);
    }
}
