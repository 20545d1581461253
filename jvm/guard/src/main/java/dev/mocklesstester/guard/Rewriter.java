package dev.mocklesstester.guard;

import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Prepares a user class for the guard: clock, waits, other reads, {@link Host}, {@code neverCall} and static state. It
 * adds no member and loads no class, and its result does not depend on the loader, so it can be cached and used to
 * redefine a class.
 */
public final class Rewriter {
    private Rewriter() {}

    /**
     * Every loader of user classes applies this last.
     *
     * @throws ClassFormatError if {@code neverCall} is in use and its checks cannot be added
     */
    public static byte[] rewrite(byte[] userClass) {
        Set<String> untracked = new HashSet<>();
        while (true) {
            try {
                return rewrite(userClass, untracked);
            } catch (MethodTooLargeException e) {
                // Try again without tracking state and reads, which takes the most room and is not needed for safety.
                if (!untracked.add(e.getMethodName() + e.getDescriptor())) {
                    return unchanged(userClass, e);
                }
            } catch (RuntimeException e) {
                return unchanged(userClass, e);
            }
        }
    }

    /**
     * Prepares a class of {@linkplain Libraries#isEngine an engine}. Most stay as they are, which saves seconds. One
     * that sleeps, reads the clock or starts a thread is rewritten, and so are all if the user has set {@code neverCall}.
     */
    public static byte[] rewriteEngine(byte[] engineClass) {
        String text = new String(engineClass, StandardCharsets.ISO_8859_1);
        boolean isOfInterest = text.contains("currentTimeMillis")
                || text.contains("java/lang/Thread")
                || text.contains(Liquibase.NETWORK);
        return isOfInterest || NeverCall.hasUsersEntries() ? rewrite(engineClass) : engineClass;
    }

    /** Leaves a class as it is. That is safe without {@code neverCall}, as other effects are guarded in the JDK. */
    private static byte[] unchanged(byte[] userClass, RuntimeException cause) {
        if (NeverCall.isInUse()) {
            throw new ClassFormatError("neverCall cannot be enforced in this class, so it is not loaded: " + cause);
        }
        return userClass;
    }

    private static byte[] rewrite(byte[] userClass, Set<String> untracked) {
        ClassReader reader = new ClassReader(userClass);
        ClassNode type = new ClassNode();
        reader.accept(type, 0);
        Slf4j.adapt(type);
        Liquibase.adapt(type);
        boolean isEngine = Libraries.isEngine(type.name);
        boolean inheritsSleep = "java/lang/Thread".equals(type.superName);
        for (MethodNode method : type.methods) {
            inheritsSleep &= !method.name.equals("sleep");
            if (untracked.isEmpty() || !untracked.contains(method.name + method.desc)) {
                new StateBarriers(type, method).insert();
                if (!isEngine) {
                    ReadCalls.weave(type, method);
                }
            }
        }
        String threadSubclass = inheritsSleep ? type.name : null;
        ClassWriter writer = new ClassWriter(reader, 0);
        type.accept(new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String desc, String generic, String[] thrown) {
                boolean recordsReads = !isEngine && !Names.isBystander(type.name) && !untracked.contains(name + desc);
                MethodVisitor next = new StandInCalls(
                        new HostCalls(super.visitMethod(access, name, desc, generic, thrown)),
                        threadSubclass,
                        recordsReads);
                return NeverCall.isInUse() ? new NeverCallChecks(next, type.name, access, name) : next;
            }
        });
        return writer.toByteArray();
    }
}
