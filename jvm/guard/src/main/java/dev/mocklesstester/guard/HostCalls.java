package dev.mocklesstester.guard;

import java.util.Set;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Sends a user class's questions about the system class loader and the times of files to {@link Host}. */
final class HostCalls extends MethodVisitor {
    private static final String HOST = Type.getInternalName(Host.class);
    private static final String FILE_TIME = "Ljava/nio/file/attribute/FileTime;";
    private static final Set<String> LOADER_CALLS =
            Set.of("getSystemClassLoader", "getSystemResource", "getSystemResourceAsStream", "getSystemResources");
    private static final Set<String> TIME_CALLS =
            Set.of("getLastModifiedTime", "lastModifiedTime", "lastAccessTime", "creationTime");

    HostCalls(MethodVisitor next) {
        super(Opcodes.ASM9, next);
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
        boolean redirected = owner.equals("java/lang/ClassLoader") && LOADER_CALLS.contains(name);
        super.visitMethodInsn(opcode, redirected ? HOST : owner, name, descriptor, isInterface);
        if (owner.equals("java/io/File") && name.equals("lastModified")) {
            super.visitMethodInsn(Opcodes.INVOKESTATIC, HOST, "fileTime", "(J)J", false);
        } else if (owner.startsWith("java/nio/file/") && TIME_CALLS.contains(name) && descriptor.endsWith(FILE_TIME)) {
            super.visitMethodInsn(Opcodes.INVOKESTATIC, HOST, "fileTime", "(" + FILE_TIME + ")" + FILE_TIME, false);
        }
    }
}
