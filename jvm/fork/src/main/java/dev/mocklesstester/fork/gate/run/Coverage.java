package dev.mocklesstester.fork.gate.run;

import dev.mocklesstester.fork.probe.CoverageArrays;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.analysis.IClassCoverage;
import org.jacoco.core.data.ExecutionData;
import org.jacoco.core.data.ExecutionDataStore;
import org.jacoco.core.data.ExecutionDataWriter;
import org.jacoco.core.instr.Instrumenter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Has JaCoCo instrument the bytes that are on disk, so that class ids and probes are the same as its agent's. */
public final class Coverage {
    private final Map<Long, String> names = new ConcurrentHashMap<>();
    private final Instrumenter instrumenter = new Instrumenter(this::fetchProbes);

    public byte[] instrument(String name, byte[] classFile) {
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

    /** Returns the numbers of the probes that were hit since the last call, by class. Loaded classes go on recording. */
    public Map<String, int[]> takeHits() {
        Map<String, int[]> hits = new HashMap<>();
        CoverageArrays.takeHits().forEach((id, probes) -> hits.put(names.get(id), probes));
        return hits;
    }

    /** Returns what JaCoCo's report says of a class if these probes were hit. It is empty for a synthetic class. */
    public static Collection<IClassCoverage> of(String name, byte[] classFile, int[] hit) throws IOException {
        ExecutionDataStore store = new ExecutionDataStore();
        // The analyzer wants an array of the right length, which only the instrumenter tells.
        Instrumenter counter = new Instrumenter((id, className, count, code) -> {
            boolean[] probes = store.get(id, className, count).getProbes();
            Arrays.stream(hit).forEach(probe -> probes[probe] = true);
            code.visitInsn(Opcodes.ACONST_NULL);
            return 1;
        });
        counter.instrument(classFile, name);
        CoverageBuilder coverage = new CoverageBuilder();
        new Analyzer(store, coverage).analyzeClass(classFile, name);
        return coverage.getClasses();
    }

    private int fetchProbes(long classId, String className, int count, MethodVisitor code) {
        names.put(classId, className);
        code.visitLdcInsn(classId);
        code.visitLdcInsn(count);
        code.visitMethodInsn(Opcodes.INVOKESTATIC, Type.getInternalName(CoverageArrays.class), "of", "(JI)[Z", false);
        return 3;
    }
}
