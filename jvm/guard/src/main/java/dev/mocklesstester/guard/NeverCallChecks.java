package dev.mocklesstester.guard;

import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Adds {@link NeverCall}'s checks to a user method: on entry, and before calls, since a native method has no entry. */
final class NeverCallChecks extends MethodVisitor {
    private static final String HOOKS = Type.getInternalName(NeverCall.class);

    private final String className;
    private final int access;
    private final String name;

    NeverCallChecks(MethodVisitor next, String className, int access, String name) {
        super(Opcodes.ASM9, next);
        this.className = className;
        this.access = access;
        this.name = name;
    }

    @Override
    public void visitCode() {
        super.visitCode();
        boolean isVirtual = (access & (Opcodes.ACC_STATIC | Opcodes.ACC_PRIVATE)) == 0 && !name.equals("<init>");
        if (!check(className, name) && isVirtual && NeverCall.namesAnywhere(name)) {
            super.visitVarInsn(Opcodes.ALOAD, 0);
            super.visitLdcInsn(name);
            super.visitMethodInsn(
                    Opcodes.INVOKESTATIC, HOOKS, "enterOn", "(Ljava/lang/Object;Ljava/lang/String;)V", false);
        }
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String method, String descriptor, boolean isInterface) {
        check(owner, method);
        super.visitMethodInsn(opcode, owner, method, descriptor, isInterface);
    }

    /** Checks a method reference where it is made, since the class that the JDK generates for it is never rewritten. */
    @Override
    public void visitInvokeDynamicInsn(String method, String descriptor, Handle bootstrap, Object... arguments) {
        for (Object argument : arguments) {
            if (argument instanceof Handle && ((Handle) argument).getOwner().startsWith("java/")) {
                check(((Handle) argument).getOwner(), ((Handle) argument).getName());
            }
        }
        super.visitInvokeDynamicInsn(method, descriptor, bootstrap, arguments);
    }

    @Override
    public void visitMaxs(int stack, int locals) {
        super.visitMaxs(stack + 2, locals);
    }

    private boolean check(String owner, String method) {
        boolean isOurs = Names.isOurs(owner) || method.startsWith("$jacoco");
        if (isOurs || !NeverCall.names(owner, method)) {
            return false;
        }
        super.visitLdcInsn(NeverCall.label(owner, method));
        super.visitMethodInsn(Opcodes.INVOKESTATIC, HOOKS, "enter", "(Ljava/lang/String;)V", false);
        return true;
    }
}
