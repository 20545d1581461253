package dev.mocklesstester.fork.weave;

import dev.mocklesstester.fork.wire.Output;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Records where each of JaCoCo's probes and each of our branches lies in the classes under test. */
public final class Layout implements Sites {
    private final List<List<String>> methods = new ArrayList<>();

    /** Holds for each probe its method, as an index into {@link #methods}, and its line. */
    private final TreeMap<Integer, int[]> probes = new TreeMap<>();

    /** Holds for each branch its method, its line, its decision's first branch, and 1 if it is a boundary. */
    private final List<int[]> branches = new ArrayList<>();

    /** Holds for each branch the probes that show it to have been taken. A boundary has none. */
    private final List<List<Integer>> branchProbes = new ArrayList<>();

    /** Holds those probes for each decision of the current method that has not been numbered yet. */
    private Deque<List<List<Integer>>> comingDecisions;

    private String owner;
    private int firstProbe;
    private int firstBranch;
    private int firstMethod;

    /** Starts the next class, whose JaCoCo probes are numbered from {@code firstProbe}. */
    public void nextClass(int firstProbe) {
        this.firstProbe = firstProbe;
        firstBranch = branches.size();
        firstMethod = methods.size();
    }

    public int branchCount() {
        return branches.size();
    }

    @Override
    public void beginClass(String name) {
        owner = name;
        branches.subList(firstBranch, branches.size()).clear();
        branchProbes.subList(firstBranch, branchProbes.size()).clear();
        methods.subList(firstMethod, methods.size()).clear();
    }

    @Override
    public void beginMethod(MethodNode method) {
        methods.add(List.of(owner, method.name, method.desc));
        Map<AbstractInsnNode, Integer> starts = new HashMap<>();
        int array = -1;
        int line = 0;
        for (AbstractInsnNode node : method.instructions) {
            if (node instanceof LineNumberNode) {
                line = ((LineNumberNode) node).line;
            } else if (array < 0 && node.getOpcode() == Opcodes.ASTORE) {
                // JaCoCo starts each method by storing its array in a variable that nothing else uses.
                array = ((VarInsnNode) node).var;
            } else if (node.getOpcode() == Opcodes.ALOAD && ((VarInsnNode) node).var == array) {
                Integer probe = Instructions.constant(node.getNext());
                if (probe != null) {
                    probes.put(firstProbe + probe, new int[] {methods.size() - 1, line});
                    starts.put(node, firstProbe + probe);
                }
            }
        }
        comingDecisions = BranchProbes.of(method, starts);
    }

    @Override
    public boolean wantsDecisions() {
        return true;
    }

    @Override
    public int decision(int ways, boolean endsInBoundary, int line) {
        int site = branches.size();
        for (int way = 1; way <= ways; way++) {
            branches.add(new int[] {methods.size() - 1, line, site, endsInBoundary && way == ways ? 1 : 0});
        }
        branchProbes.addAll(comingDecisions.remove());
        if (endsInBoundary) {
            branchProbes.add(List.of());
        }
        return site;
    }

    @Override
    public int upcoming() {
        return branches.size();
    }

    public void writeBranchProbes(Output out) {
        out.i32(branchProbes.size());
        for (List<Integer> first : branchProbes) {
            out.i32(first.size());
            first.forEach(out::i32);
        }
    }

    public void write(Output out, int probeCount) {
        out.i32(methods.size());
        methods.forEach(method -> method.forEach(out::text));
        out.i32(probeCount);
        for (int probe = 0; probe < probeCount; probe++) {
            int[] place = probes.getOrDefault(probe, new int[2]);
            out.i32(place[0]).i32(place[1]);
        }
        out.i32(branches.size());
        branches.forEach(
                branch -> out.i32(branch[0]).i32(branch[1]).i32(branch[2]).u8(branch[3]));
    }
}
