package dev.mocklesstester.fork.load;

import dev.mocklesstester.fork.probe.Distances;
import dev.mocklesstester.fork.probe.Tables;
import dev.mocklesstester.fork.weave.Layout;
import dev.mocklesstester.fork.weave.Weaver;
import dev.mocklesstester.fork.wire.Input;
import dev.mocklesstester.fork.wire.Output;
import dev.mocklesstester.guard.Rewriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.data.ExecutionData;
import org.jacoco.core.data.ExecutionDataStore;
import org.jacoco.core.instr.Instrumenter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * The class under test and its nested classes, instrumented by JaCoCo and then by {@link Weaver}. The search's goals
 * are JaCoCo's own probes, so it counts what the user's report will count.
 */
public final class Target {
    private final List<String> names;
    private final Map<String, byte[]> originals = new HashMap<>();
    private final Map<String, byte[]> woven = new HashMap<>();
    private final List<ExecutionData> probes = new ArrayList<>();
    private final Layout layout = new Layout();
    private int probeCount;

    /** @param names the internal names of the top-level class, first, and of the classes nested in it */
    public Target(WovenClasses classes, List<String> names) throws IOException {
        this.names = List.copyOf(names);
        Instrumenter jacoco = new Instrumenter(this::fetchProbes);
        for (String name : names) {
            byte[] original = classes.original(name);
            if (original == null) {
                throw new IOException(name + ".class is not on the test classpath");
            }
            originals.put(name, original);
            layout.nextClass(probeCount);
            woven.put(name, Rewriter.rewrite(Weaver.weave(jacoco.instrument(original, name), layout)));
        }
        Distances.resize(layout.branchCount());
    }

    private int fetchProbes(long id, String name, int count, MethodVisitor code) {
        if (probes.isEmpty() || probes.get(probes.size() - 1).getId() != id) {
            probes.add(new ExecutionData(id, name, count));
            probeCount += count;
        }
        code.visitLdcInsn(Tables.add(probes.get(probes.size() - 1).getProbes()));
        code.visitMethodInsn(Opcodes.INVOKESTATIC, Type.getInternalName(Tables.class), "probes", "(I)[Z", false);
        return 1;
    }

    public List<String> names() {
        return names;
    }

    public Map<String, byte[]> woven() {
        return woven;
    }

    public void writeLayout(Output out) {
        layout.write(out, probeCount);
    }

    public void writeBranchProbes(Output out) {
        layout.writeBranchProbes(out);
    }

    public void resetProbes() {
        for (ExecutionData data : probes) {
            Arrays.fill(data.getProbes(), false);
        }
    }

    /** Returns an action that puts the probes back as they are now. */
    public Runnable rememberProbes() {
        List<boolean[]> copies = new ArrayList<>();
        probes.forEach(data -> copies.add(data.getProbes().clone()));
        return () -> {
            for (int i = 0; i < copies.size(); i++) {
                System.arraycopy(copies.get(i), 0, probes.get(i).getProbes(), 0, copies.get(i).length);
            }
        };
    }

    /** Writes the probes that were hit since the last reset, 64 to a word. */
    public void writeProbes(Output out) {
        long word = 0;
        int position = 0;
        for (ExecutionData data : probes) {
            for (boolean hit : data.getProbes()) {
                word |= hit ? 1L << position : 0;
                if (++position == Long.SIZE) {
                    out.i64(word);
                    word = 0;
                    position = 0;
                }
            }
        }
        if (position > 0) {
            out.i64(word);
        }
    }

    /** Sets the probes that a recorded run hit. */
    public void replay(ExecutionDataStore recorded) {
        for (ExecutionData data : probes) {
            ExecutionData other = recorded.get(data.getId());
            if (other != null && other.getProbes().length == data.getProbes().length) {
                data.merge(other);
            }
        }
    }

    /** Counts the instructions and branches that JaCoCo, after its filters, counts as covered by a set of probes. */
    public int score(Input in) throws IOException {
        long[] words = new long[(probeCount + Long.SIZE - 1) / Long.SIZE];
        Arrays.setAll(words, i -> in.i64());
        BitSet hit = BitSet.valueOf(words);
        ExecutionDataStore store = new ExecutionDataStore();
        int position = 0;
        for (ExecutionData data : probes) {
            boolean[] copy = new boolean[data.getProbes().length];
            for (int i = 0; i < copy.length; i++) {
                copy[i] = hit.get(position++);
            }
            store.put(new ExecutionData(data.getId(), data.getName(), copy));
        }
        CoverageBuilder coverage = new CoverageBuilder();
        Analyzer analyzer = new Analyzer(store, coverage);
        for (String name : names) {
            analyzer.analyzeClass(originals.get(name), name);
        }
        return coverage.getClasses().stream()
                .mapToInt(covered -> covered.getInstructionCounter().getCoveredCount()
                        + covered.getBranchCounter().getCoveredCount())
                .sum();
    }
}
