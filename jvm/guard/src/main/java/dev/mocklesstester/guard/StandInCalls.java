package dev.mocklesstester.guard;

import java.util.Set;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Redirects calls of JDK methods to our stand-ins: the clock to {@link Clock}, waits to {@link Waits}, and questions
 * about the hardware to {@link Machine}. Most of these methods are native and cannot be hooked, so their callers are
 * changed. A stand-in is a static method of the same name, which takes the receiver first if there is one.
 */
final class StandInCalls extends MethodVisitor {
    private static final String CLOCK = Type.getInternalName(Clock.class);
    private static final String WAITS = Type.getInternalName(Waits.class);
    private static final String MACHINE = Type.getInternalName(Machine.class);
    private static final Set<String> RUNTIME_READS =
            Set.of("version", "availableProcessors", "maxMemory", "totalMemory", "freeMemory");

    private final String threadSubclass;
    private final boolean recordsReads;

    /**
     * @param threadSubclass this class if it inherits {@code Thread.sleep}, or else null
     * @param recordsReads whether to redirect {@code nanoTime} and {@code Runtime} too, as for the user's own code
     */
    StandInCalls(MethodVisitor next, String threadSubclass, boolean recordsReads) {
        super(Opcodes.ASM9, next);
        this.threadSubclass = threadSubclass;
        this.recordsReads = recordsReads;
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
        Handle standIn = standIn(opcode == Opcodes.INVOKESTATIC, owner, name, descriptor);
        if (standIn != null) {
            call(standIn.getOwner(), name, standIn.getDesc());
        } else if (opcode != Opcodes.INVOKESTATIC && isWait(name, descriptor)) {
            call(WAITS, "await", "(Ljava/lang/Object;" + descriptor.substring(1));
        } else if (name.equals("park") && owner.equals("jdk/internal/misc/Unsafe")) {
            call(WAITS, "beforePark", "(ZJ)J");
            // `beforePark` has made the time relative, so `false` goes under it on the stack, as `isAbsolute`.
            super.visitInsn(Opcodes.ICONST_0);
            super.visitInsn(Opcodes.DUP_X2);
            super.visitInsn(Opcodes.POP);
            super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
            call(WAITS, "afterPark", "()V");
        } else if (name.equals("getNanoTimeAdjustment") && owner.equals("jdk/internal/misc/VM")) {
            super.visitInsn(Opcodes.DUP2);
            super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
            call(CLOCK, "shiftNanos", "(JJ)J");
        } else {
            super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
        }
    }

    /** Redirects a method reference, such as {@code System::currentTimeMillis}. */
    @Override
    public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
        Object[] redirected = arguments.clone();
        // A serializable reference has another bootstrap. It is left alone, as deserializing checks its target.
        if (bootstrap.getName().equals("metafactory") && arguments.length > 1 && arguments[1] instanceof Handle) {
            Handle target = (Handle) arguments[1];
            boolean isStatic = target.getTag() == Opcodes.H_INVOKESTATIC;
            Handle standIn = standIn(isStatic, target.getOwner(), target.getName(), target.getDesc());
            redirected[1] = standIn != null ? standIn : target;
        }
        super.visitInvokeDynamicInsn(name, descriptor, bootstrap, redirected);
    }

    @Override
    public void visitMaxs(int stack, int locals) {
        super.visitMaxs(stack + 2, locals);
    }

    /** Returns our replacement for a JDK method, or null if it has none. */
    private Handle standIn(boolean isStatic, String owner, String name, String descriptor) {
        boolean onThread = owner.equals("java/lang/Thread") || owner.equals(threadSubclass);
        boolean readsClock = name.equals("currentTimeMillis") || recordsReads && name.equals("nanoTime");
        String standIn;
        if (owner.equals("java/lang/System") && readsClock) {
            standIn = CLOCK;
        } else if (isStatic && onThread && name.equals("sleep")) {
            standIn = WAITS;
        } else if (recordsReads && owner.equals("java/lang/Runtime") && RUNTIME_READS.contains(name)) {
            standIn = MACHINE;
        } else {
            return null;
        }
        String withReceiver = isStatic ? descriptor : "(L" + owner + ";" + descriptor.substring(1);
        return new Handle(Opcodes.H_INVOKESTATIC, standIn, name, withReceiver, false);
    }

    /** The {@code wait} methods are final in {@code Object}, so the owner of the call does not matter. */
    private static boolean isWait(String name, String descriptor) {
        return name.equals("wait")
                && (descriptor.equals("()V") || descriptor.equals("(J)V") || descriptor.equals("(JI)V"));
    }

    private void call(String owner, String name, String descriptor) {
        super.visitMethodInsn(Opcodes.INVOKESTATIC, owner, name, descriptor, false);
    }
}
