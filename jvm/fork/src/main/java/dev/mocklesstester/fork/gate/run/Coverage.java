package dev.mocklesstester.fork.gate.run;

import dev.mocklesstester.fork.probe.CoverageArrays;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jacoco.core.data.ExecutionData;
import org.jacoco.core.data.ExecutionDataWriter;
import org.jacoco.core.instr.Instrumenter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Has JaCoCo instrument the bytes that are on disk, so that class ids and probes are the same as its agent's. */
final class Coverage {
    private final Map<Long, String> names = new ConcurrentHashMap<>();
    private final Instrumenter instrumenter = new Instrumenter(this::fetchProbes);

    byte[] instrument(String name, byte[] classFile) {
        try {
            return instrumenter.instrument(classFile, name);
        } catch (IOException tooLargeOrAlreadyInstrumented) {
            // JaCoCo's agent, too, runs such a class without measuring it.
            return classFile;
        }
    }

    /** Returns, as an exec file, what has been recorded since the last call. */
    byte[] take() throws IOException {
        ByteArrayOutputStream exec = new ByteArrayOutputStream();
        ExecutionDataWriter writer = new ExecutionDataWriter(exec);
        CoverageArrays.take()
                .forEach((id, probes) -> writer.visitClassExecution(new ExecutionData(id, names.get(id), probes)));
        return exec.toByteArray();
    }

    private int fetchProbes(long classId, String className, int count, MethodVisitor code) {
        names.put(classId, className);
        code.visitLdcInsn(classId);
        code.visitLdcInsn(count);
        code.visitMethodInsn(Opcodes.INVOKESTATIC, Type.getInternalName(CoverageArrays.class), "of", "(JI)[Z", false);
        return 3;
    }
}
