package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.engine.ChangeSet.Change;
import dev.mocklesstester.core.io.ClassFiles;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.WorkFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * The class that the build's compiler made of a staged file. Tests are left out of a run by taking their methods out of
 * it, because Gradle cannot compile from within a test task, and the runners' own filters would override the build's.
 */
final class CompiledTests {
    private final Path file;

    /** The class file as the compiler left it, or null if there is none. */
    private final byte[] original;

    CompiledTests(WorkFolder work, Change staged) {
        file = work.verifyClasses().resolve(ClassFiles.fileOf(staged.testClass));
        original = Files.exists(file) ? Disk.read(file) : null;
    }

    /** Rewrites the class file from the compiler's original, without these methods. */
    void leaveOut(Collection<String> tests) {
        if (original == null) {
            return;
        }
        ClassWriter writer = new ClassWriter(0);
        ClassVisitor filter = new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String type, String generic, String[] thrown) {
                return tests.contains(name) ? null : super.visitMethod(access, name, type, generic, thrown);
            }
        };
        new ClassReader(original).accept(filter, 0);
        Disk.writeAtomically(file, writer.toByteArray());
    }
}
