package dev.mocklesstester.fork.mutant;

import java.util.function.Consumer;
import java.util.function.Function;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Fixtures that javac at our release does not write. */
final class Assembly {
    static final String NAME = "sample/Assembled";

    private Assembly() {}

    /** A class with one static method. */
    static byte[] classWith(int version, String descriptor, Consumer<MethodVisitor> body) {
        ClassWriter writer = start(version);
        method(writer, "run", descriptor, body);
        return writer.toByteArray();
    }

    static ClassWriter start(int version) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(version, Opcodes.ACC_PUBLIC, NAME, null, "java/lang/Object", null);
        return writer;
    }

    static void method(ClassWriter writer, String name, String descriptor, Consumer<MethodVisitor> body) {
        MethodVisitor code = writer.visitMethod(Opcodes.ACC_STATIC, name, descriptor, null, null);
        body.accept(code);
        code.visitMaxs(0, 0);
    }

    /** A void call that empties the method's first argument, a {@code StringBuilder}. */
    static void clearArgument(MethodVisitor code) {
        code.visitVarInsn(Opcodes.ALOAD, 0);
        code.visitInsn(Opcodes.ICONST_0);
        code.visitMethodInsn(Opcodes.INVOKEVIRTUAL, "java/lang/StringBuilder", "setLength", "(I)V", false);
    }

    static Function<String, byte[]> serving(byte[] bytes) {
        return name -> name.equals(NAME) ? bytes : Subject.compiled(name);
    }
}
