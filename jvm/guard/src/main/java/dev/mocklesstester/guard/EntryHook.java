package dev.mocklesstester.guard;

import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** A call to put at the start of a JDK method, or before each return. It has no branch, so the frames stay valid. */
final class EntryHook {
    /** No hook needs more stack than this. */
    static final int STACK = 6;

    private final String owner;
    private final String name;
    private final String descriptor;
    private final Operand[] operands;

    final boolean isAtExit;

    EntryHook(Class<?> owner, String name, String parameters, Operand... operands) {
        this(owner, name, "(" + parameters + ")V", false, operands);
    }

    private EntryHook(Class<?> owner, String name, String descriptor, boolean isAtExit, Operand[] operands) {
        this.owner = Type.getInternalName(owner);
        this.name = name;
        this.descriptor = descriptor;
        this.isAtExit = isAtExit;
        this.operands = operands;
    }

    /**
     * Makes a hook that takes the method's result before the operands, and returns the result to give in its place.
     * {@code result} is the descriptor of that, and is empty for a void method.
     */
    static EntryHook atExit(Class<?> owner, String name, String result, String parameters, Operand... operands) {
        String descriptor = "(" + result + parameters + ")" + (result.isEmpty() ? "V" : result);
        return new EntryHook(owner, name, descriptor, true, operands);
    }

    void emit(MethodVisitor code, String hookedClass, String hookedMethod) {
        for (Operand operand : operands) {
            operand.push(code, hookedClass, hookedMethod);
        }
        code.visitMethodInsn(Opcodes.INVOKESTATIC, owner, name, descriptor, false);
    }

    interface Operand {
        void push(MethodVisitor code, String hookedClass, String hookedMethod);
    }

    static Operand text(String text) {
        return new Operand() {
            @Override
            public void push(MethodVisitor code, String hookedClass, String hookedMethod) {
                code.visitLdcInsn(text);
            }
        };
    }

    static Operand nothing() {
        return new Operand() {
            @Override
            public void push(MethodVisitor code, String hookedClass, String hookedMethod) {
                code.visitInsn(Opcodes.ACONST_NULL);
            }
        };
    }

    /** Pushes the name of the hooked method, such as {@code Runtime.exit}. */
    static Operand methodName() {
        return new Operand() {
            @Override
            public void push(MethodVisitor code, String hookedClass, String hookedMethod) {
                code.visitLdcInsn(hookedClass.substring(hookedClass.lastIndexOf('/') + 1) + "." + hookedMethod);
            }
        };
    }

    static Operand local(int slot) {
        return local(Opcodes.ALOAD, slot);
    }

    static Operand local(int opcode, int slot) {
        return new Operand() {
            @Override
            public void push(MethodVisitor code, String hookedClass, String hookedMethod) {
                code.visitVarInsn(opcode, slot);
            }
        };
    }

    /** Pushes a field of the object in local variable {@code slot}, which must be of the hooked class. */
    static Operand field(int slot, String name, String descriptor) {
        return new Operand() {
            @Override
            public void push(MethodVisitor code, String hookedClass, String hookedMethod) {
                code.visitVarInsn(Opcodes.ALOAD, slot);
                code.visitFieldInsn(Opcodes.GETFIELD, hookedClass, name, descriptor);
            }
        };
    }

    /** Pushes the folder of a {@code UnixSecureDirectoryStream}. */
    static Operand streamFolder() {
        return new Operand() {
            @Override
            public void push(MethodVisitor code, String hookedClass, String hookedMethod) {
                String stream = "sun/nio/fs/UnixDirectoryStream";
                field(0, "ds", "L" + stream + ";").push(code, hookedClass, hookedMethod);
                code.visitMethodInsn(Opcodes.INVOKEVIRTUAL, stream, "directory", "()Lsun/nio/fs/UnixPath;", false);
            }
        };
    }
}
