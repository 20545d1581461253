package dev.mocklesstester.fork.gate.run;

import dev.mocklesstester.fork.probe.FailedAssertions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Makes a test class go on after a failed assertion, so that one run shows all of its assertions that fail. */
final class SoftAssertions extends ClassVisitor {
    private static final Set<String> OWNERS =
            Set.of("org/junit/Assert", "org/junit/jupiter/api/Assertions", "org/testng/Assert");
    private static final String ERROR = "java/lang/AssertionError";
    private static final String WRAPPER = "mockless$assert";

    private final List<Handle> assertions = new ArrayList<>();
    private final String testClass;

    private SoftAssertions(String testClass, ClassVisitor next) {
        super(Opcodes.ASM9, next);
        this.testClass = testClass;
    }

    static byte[] apply(byte[] testClass) {
        ClassReader reader = new ClassReader(testClass);
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        reader.accept(new SoftAssertions(reader.getClassName(), writer), 0);
        return writer.toByteArray();
    }

    @Override
    public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] throwing) {
        return new MethodVisitor(api, super.visitMethod(access, name, descriptor, signature, throwing)) {
            @Override
            public void visitMethodInsn(int opcode, String owner, String callee, String type, boolean isInterface) {
                // `fail` still throws, because it ends the `try` block of an expected exception.
                if (!OWNERS.contains(owner) || !callee.startsWith("assert") || !type.endsWith(")V")) {
                    super.visitMethodInsn(opcode, owner, callee, type, isInterface);
                    return;
                }
                Handle assertion = new Handle(Opcodes.H_INVOKESTATIC, owner, callee, type, false);
                if (!assertions.contains(assertion)) {
                    assertions.add(assertion);
                }
                super.visitMethodInsn(opcode, testClass, WRAPPER + assertions.indexOf(assertion), type, false);
            }
        };
    }

    @Override
    public void visitEnd() {
        for (int i = 0; i < assertions.size(); i++) {
            writeWrapper(WRAPPER + i, assertions.get(i));
        }
        super.visitEnd();
    }

    private void writeWrapper(String name, Handle assertion) {
        int access = Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC;
        MethodVisitor code = super.visitMethod(access, name, assertion.getDesc(), null, null);
        Label start = new Label();
        Label handler = new Label();
        code.visitCode();
        code.visitTryCatchBlock(start, handler, handler, ERROR);
        code.visitLabel(start);
        int slot = 0;
        for (Type parameter : Type.getArgumentTypes(assertion.getDesc())) {
            code.visitVarInsn(parameter.getOpcode(Opcodes.ILOAD), slot);
            slot += parameter.getSize();
        }
        code.visitMethodInsn(
                Opcodes.INVOKESTATIC, assertion.getOwner(), assertion.getName(), assertion.getDesc(), false);
        code.visitInsn(Opcodes.RETURN);
        code.visitLabel(handler);
        code.visitFrame(Opcodes.F_SAME1, 0, null, 1, new Object[] {ERROR});
        code.visitMethodInsn(
                Opcodes.INVOKESTATIC, Type.getInternalName(FailedAssertions.class), "add", "(L" + ERROR + ";)V", false);
        code.visitInsn(Opcodes.RETURN);
        code.visitMaxs(0, 0);
        code.visitEnd();
    }
}
