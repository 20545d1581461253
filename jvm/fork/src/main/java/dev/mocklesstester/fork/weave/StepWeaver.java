package dev.mocklesstester.fork.weave;

import dev.mocklesstester.fork.probe.Steps;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;

/** Charges {@link Steps} for calls, backward jumps and allocations. */
final class StepWeaver {
    /** The last argument of these JDK methods, an {@code int}, says how much to allocate. */
    private static final Set<String> SIZED_CALLS =
            Set.of("copyOf", "allocate", "allocateDirect", "ensureCapacity", "setLength", "repeat", "newInstance");

    private static final Set<String> SIZED_CLASSES = Set.of(
            "java/lang/StringBuilder",
            "java/lang/StringBuffer",
            "java/util/ArrayList",
            "java/util/ArrayDeque",
            "java/util/Vector",
            "java/util/HashMap",
            "java/util/HashSet",
            "java/util/LinkedHashMap",
            "java/util/Hashtable",
            "java/util/BitSet",
            "java/util/PriorityQueue",
            "java/io/ByteArrayOutputStream",
            "java/io/CharArrayWriter",
            "java/io/StringWriter",
            "java/io/BufferedInputStream",
            "java/io/BufferedOutputStream",
            "java/io/BufferedReader",
            "java/io/BufferedWriter",
            "java/io/PushbackInputStream");

    private StepWeaver() {}

    static void weave(MethodNode method) {
        boolean initializer = method.name.equals("<clinit>");
        InsnList code = method.instructions;
        Set<LabelNode> passed = new HashSet<>();
        Set<String> written = writtenStatics(code);
        for (AbstractInsnNode node : code.toArray()) {
            int opcode = node.getOpcode();
            if (initializer) {
                if (opcode == Opcodes.RETURN) {
                    code.insertBefore(node, steps("leaveInitializer"));
                }
            } else if (node instanceof LabelNode) {
                passed.add((LabelNode) node);
            } else if (opcode == Opcodes.GETSTATIC && written.remove(nameOf((FieldInsnNode) node))) {
                // We read the field again, so the user's read stays next to its null test, where the guard expects it.
                code.insertBefore(node, node.clone(Map.of()));
                code.insertBefore(node, new Instructions().call(Steps.class, "mayInitialise", "(Ljava/lang/Object;)V"));
            } else if (node instanceof JumpInsnNode && passed.contains(((JumpInsnNode) node).label)) {
                code.insertBefore(node, steps("step"));
            } else if (opcode == Opcodes.NEWARRAY || opcode == Opcodes.ANEWARRAY || isSized(node)) {
                code.insertBefore(node, new Instructions().op(Opcodes.DUP).call(Steps.class, "allocate", "(I)V"));
            } else if (isReflectiveGrid(node)) {
                code.insertBefore(node, new Instructions().op(Opcodes.DUP).call(Steps.class, "allocate", "([I)V"));
            } else if (opcode == Opcodes.MULTIANEWARRAY && ((MultiANewArrayInsnNode) node).dims > 1) {
                code.insertBefore(node, new Instructions().op(Opcodes.DUP2).call(Steps.class, "allocate", "(II)V"));
            }
        }
        code.insert(steps(initializer ? "enterInitializer" : "step"));
    }

    private static Set<String> writtenStatics(InsnList code) {
        Set<String> names = new HashSet<>();
        for (AbstractInsnNode node : code) {
            FieldInsnNode put = node.getOpcode() == Opcodes.PUTSTATIC ? (FieldInsnNode) node : null;
            // Fields with a dollar sign are left out, since they are the compiler's and JaCoCo's own.
            if (put != null && put.desc.length() > 1 && !put.name.contains("$")) {
                names.add(nameOf(put));
            }
        }
        return names;
    }

    private static String nameOf(FieldInsnNode field) {
        return field.owner + '.' + field.name;
    }

    private static boolean isReflectiveGrid(AbstractInsnNode node) {
        return node instanceof MethodInsnNode
                && ((MethodInsnNode) node).owner.equals("java/lang/reflect/Array")
                && ((MethodInsnNode) node).desc.contains("[I)");
    }

    private static boolean isSized(AbstractInsnNode node) {
        if (!(node instanceof MethodInsnNode)) {
            return false;
        }
        MethodInsnNode call = (MethodInsnNode) node;
        return call.owner.startsWith("java/")
                && call.desc.contains("I)")
                && !call.desc.contains("[I)")
                && (call.name.equals("<init>") ? SIZED_CLASSES.contains(call.owner) : SIZED_CALLS.contains(call.name));
    }

    private static InsnList steps(String name) {
        return new Instructions().call(Steps.class, name, "()V");
    }
}
