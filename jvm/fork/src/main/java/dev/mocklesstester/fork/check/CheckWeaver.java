package dev.mocklesstester.fork.check;

import dev.mocklesstester.fork.mutant.EmptiedBody;
import dev.mocklesstester.fork.probe.Checked;
import dev.mocklesstester.fork.probe.HashTables;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.InstructionAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Adds the calls of {@link Checked} to the project's classes and to its tests. */
final class CheckWeaver {
    private static final String CHECKED = Type.getInternalName(Checked.class);
    private static final Set<String> HASH_TABLES = Set.of("java/util/HashMap", "java/util/HashSet");
    private static final Set<String> COLLECTORS = Set.of("toSet", "toMap", "groupingBy");

    private CheckWeaver() {}

    /** Lets the methods with these names be emptied and watched, in a class that JaCoCo has instrumented. */
    static byte[] ofProduction(byte[] original, byte[] instrumented, Set<String> subjects) {
        // JaCoCo's probes hide that a method returns `this`.
        ClassNode compiled = new ClassNode();
        new ClassReader(original).accept(compiled, ClassReader.SKIP_FRAMES);
        return weave(instrumented, (owner, method) -> {
            if (subjects.contains(method.name) && method.instructions.size() > 0) {
                boolean isFluent = compiled.methods.stream()
                        .filter(twin -> twin.name.equals(method.name) && twin.desc.equals(method.desc))
                        .anyMatch(twin -> EmptiedBody.isFluent(compiled, twin));
                weaveSubject(owner, method, isFluent);
            }
        });
    }

    /** Has a test class report that it has reached an assertion. */
    static byte[] ofTest(byte[] original) {
        return weave(original, (owner, method) -> {
            varyReading(method);
            for (AbstractInsnNode instruction : method.instructions.toArray()) {
                if (isAssertion(instruction)) {
                    method.instructions.insertBefore(
                            instruction, call(isOfLibrary(instruction) ? "assertsInLibrary" : "asserts", "()V"));
                }
            }
        });
    }

    private static byte[] weave(byte[] original, BiConsumer<ClassNode, MethodNode> change) {
        ClassReader reader = new ClassReader(original);
        ClassNode owner = new ClassNode();
        reader.accept(owner, 0);
        for (MethodNode method : owner.methods) {
            change.accept(owner, method);
            varyHashTables(method);
        }
        try {
            ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
            owner.accept(writer);
            return writer.toByteArray();
        } catch (MethodTooLargeException e) {
            // Such a class's methods are never entered as far as the engine can see, so it does not judge them.
            return original;
        }
    }

    private static boolean isAssertion(AbstractInsnNode instruction) {
        if (instruction instanceof FieldInsnNode) {
            return instruction.getOpcode() == Opcodes.GETSTATIC
                    && ((FieldInsnNode) instruction).name.equals("$assertionsDisabled");
        }
        String name = instruction instanceof MethodInsnNode ? ((MethodInsnNode) instruction).name : "";
        return name.startsWith("assert") || name.startsWith("verify");
    }

    private static boolean isOfLibrary(AbstractInsnNode assertion) {
        return assertion instanceof MethodInsnNode
                && ((MethodInsnNode) assertion)
                        .owner.matches("(junit|org/(junit|testng|assertj|hamcrest)|com/google/common/truth)/.*");
    }

    /** The size of a hash table decides the order in which it iterates. */
    private static void varyHashTables(MethodNode method) {
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            if (instruction instanceof MethodInsnNode) {
                MethodInsnNode call = (MethodInsnNode) instruction;
                boolean makesTable = HASH_TABLES.contains(call.owner) && call.name.equals("<init>");
                if (makesTable && call.desc.equals("()V")) {
                    method.instructions.insertBefore(call, call("hashCapacity", "()I"));
                    call.desc = "(I)V";
                } else if (makesTable && call.desc.startsWith("(Ljava/util/")) {
                    method.instructions.insertBefore(call, passThrough("toCopy", Type.getArgumentTypes(call.desc)[0]));
                } else if (call.owner.equals("java/util/stream/Collectors") && COLLECTORS.contains(call.name)) {
                    method.instructions.insert(call, passThrough("reversing", Type.getReturnType(call.desc)));
                }
            }
        }
    }

    /** Lets a test read hash tables backwards. It then reads a copy, from which it could not remove anything. */
    private static void varyReading(MethodNode method) {
        List<MethodInsnNode> calls = Arrays.stream(method.instructions.toArray())
                .filter(MethodInsnNode.class::isInstance)
                .map(MethodInsnNode.class::cast)
                .collect(Collectors.toList());
        if (calls.stream().anyMatch(call -> call.owner.equals("java/util/Iterator") && call.name.equals("remove"))) {
            return;
        }
        for (MethodInsnNode call : calls) {
            boolean iterates = call.getOpcode() != Opcodes.INVOKESPECIAL
                    && call.owner.matches("java/lang/Iterable|java/util/(Collection|Set|HashSet)")
                    && call.name.matches("iterator|stream|toArray")
                    && call.desc.startsWith("()");
            boolean lists = call.owner.matches("java/util/(ArrayList|LinkedList|List)")
                    && call.name.matches("<init>|copyOf")
                    && call.desc.startsWith("(Ljava/util/Collection;)");
            if (iterates || lists) {
                method.instructions.insertBefore(call, passThrough("toRead", Type.getType(Object.class)));
                method.instructions.insertBefore(
                        call, new TypeInsnNode(Opcodes.CHECKCAST, iterates ? call.owner : "java/util/Collection"));
            }
        }
    }

    private static MethodInsnNode passThrough(String name, Type type) {
        String owner = Type.getInternalName(HashTables.class);
        return new MethodInsnNode(Opcodes.INVOKESTATIC, owner, name, Type.getMethodDescriptor(type, type), false);
    }

    private static void weaveSubject(ClassNode owner, MethodNode method, boolean isFluent) {
        String key = owner.name + '#' + method.name + method.desc;
        InsnList entry = entry(owner, method, key, isFluent);
        Type result = Type.getReturnType(method.desc);
        boolean hasResult = result.getSort() != Type.VOID && !isFluent;
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            if (instruction.getOpcode() >= Opcodes.IRETURN && instruction.getOpcode() <= Opcodes.RETURN) {
                MethodNode exit = new MethodNode();
                GeneratorAdapter code = new GeneratorAdapter(exit, method.access, method.name, method.desc);
                if (hasResult) {
                    code.visitInsn(result.getSize() == 2 ? Opcodes.DUP2 : Opcodes.DUP);
                    code.valueOf(result);
                } else {
                    code.visitInsn(Opcodes.ACONST_NULL);
                }
                code.push(key);
                exit.instructions.add(call("leave", "(Ljava/lang/Object;Ljava/lang/String;)V"));
                method.instructions.insertBefore(instruction, exit.instructions);
            }
        }
        method.instructions.insert(entry);
    }

    /** Returns {@code if (isChosen(key) && enter(this, arguments)) return nothing;}. */
    private static InsnList entry(ClassNode owner, MethodNode method, String key, boolean isFluent) {
        MethodNode entry = new MethodNode();
        GeneratorAdapter code = new GeneratorAdapter(entry, method.access, method.name, method.desc);
        Label body = new Label();
        code.push(key);
        entry.instructions.add(call("isChosen", "(Ljava/lang/String;)Z"));
        code.visitJumpInsn(Opcodes.IFEQ, body);
        if ((method.access & Opcodes.ACC_STATIC) == 0) {
            code.loadThis();
        } else {
            code.visitInsn(Opcodes.ACONST_NULL);
        }
        code.loadArgArray();
        entry.instructions.add(call("enter", "(Ljava/lang/Object;[Ljava/lang/Object;)Z"));
        code.visitJumpInsn(Opcodes.IFEQ, body);
        Type result = Type.getReturnType(method.desc);
        if (!isFluent && result.getSort() >= Type.ARRAY && Checked.canBeEmpty(result.getInternalName())) {
            code.push(result.getInternalName());
            entry.instructions.add(call("nothing", "(Ljava/lang/String;)Ljava/lang/Object;"));
            code.checkCast(result);
            code.returnValue();
        } else {
            EmptiedBody.returnAtOnce(method, isFluent, new InstructionAdapter(entry));
        }
        entry.visitLabel(body);
        // A class from before Java 6 has no frames. The nop keeps ours off the offset of the method's first one.
        if ((owner.version & 0xFFFF) >= Opcodes.V1_6) {
            entry.visitFrame(Opcodes.F_SAME, 0, null, 0, null);
        }
        entry.visitInsn(Opcodes.NOP);
        return entry.instructions;
    }

    private static MethodInsnNode call(String name, String descriptor) {
        return new MethodInsnNode(Opcodes.INVOKESTATIC, CHECKED, name, descriptor, false);
    }
}
