package dev.mocklesstester.guard;

import java.util.Set;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Tells {@link Tasks} where a thread of the JDK's pools and timers begins a task, and where it ends it. */
final class TaskCalls extends MethodVisitor {
    private static final String TASKS = Type.getInternalName(Tasks.class);
    private static final String FORK_JOIN = "java/util/concurrent/ForkJoinTask.doExec";
    private static final Set<String> LOOPS =
            Set.of("java/util/concurrent/ThreadPoolExecutor.runWorker", "java/util/TimerThread.mainLoop");

    /** This is set in {@code ForkJoinTask.doExec}, which catches all that its task throws, and so always returns. */
    private final boolean isForkJoin;

    private TaskCalls(MethodVisitor next, boolean isForkJoin) {
        super(Opcodes.ASM9, next);
        this.isForkJoin = isForkJoin;
    }

    /** Wraps {@code next} if the method runs tasks, and otherwise returns {@code next} itself. */
    static MethodVisitor around(MethodVisitor next, String className, String method) {
        String name = className + "." + method;
        return name.equals(FORK_JOIN) || LOOPS.contains(name) ? new TaskCalls(next, name.equals(FORK_JOIN)) : next;
    }

    @Override
    public void visitCode() {
        super.visitCode();
        if (isForkJoin) {
            tell("begin");
        }
    }

    @Override
    public void visitInsn(int opcode) {
        if (isForkJoin && (opcode == Opcodes.RETURN || opcode == Opcodes.IRETURN)) {
            tell("end");
        }
        super.visitInsn(opcode);
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
        if (!isForkJoin && name.equals("run") && descriptor.equals("()V")) {
            super.visitMethodInsn(Opcodes.INVOKESTATIC, TASKS, "run", "(Ljava/lang/Runnable;)V", false);
        } else {
            super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
        }
    }

    @Override
    public void visitMaxs(int stack, int locals) {
        super.visitMaxs(stack + 1, locals);
    }

    private void tell(String hook) {
        super.visitVarInsn(Opcodes.ALOAD, 0);
        super.visitMethodInsn(Opcodes.INVOKESTATIC, TASKS, hook, "(Ljava/lang/Object;)V", false);
    }
}
