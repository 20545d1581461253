package dev.mocklesstester.worker.weave;

import dev.mocklesstester.worker.wire.Output;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Where each of JaCoCo's probes and each of our slots lies in the classes under test. */
public final class Layout implements Sites {
    private final List<List<String>> methods = new ArrayList<>();

    /** Method and line, by probe. */
    private final TreeMap<Integer, int[]> probes = new TreeMap<>();

    /** Method, line, site and whether it is a boundary, by slot. */
    private final List<int[]> slots = new ArrayList<>();

    private String owner;
    private int firstProbe;
    private int firstSlot;
    private int firstMethod;

    /** The next class's probes are numbered from here. */
    public void nextClass(int firstProbe) {
        this.firstProbe = firstProbe;
        firstSlot = slots.size();
        firstMethod = methods.size();
    }

    public int slotCount() {
        return slots.size();
    }

    @Override
    public void beginClass(String name) {
        owner = name;
        slots.subList(firstSlot, slots.size()).clear();
        methods.subList(firstMethod, methods.size()).clear();
    }

    @Override
    public void beginMethod(MethodNode method) {
        methods.add(List.of(owner, method.name, method.desc));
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
                }
            }
        }
    }

    @Override
    public boolean wantsDecisions() {
        return true;
    }

    @Override
    public int decision(int ways, boolean endsInBoundary, int line) {
        int site = slots.size();
        for (int way = 1; way <= ways; way++) {
            slots.add(new int[] {methods.size() - 1, line, site, endsInBoundary && way == ways ? 1 : 0});
        }
        return site;
    }

    @Override
    public int upcoming() {
        return slots.size();
    }

    public void write(Output out, int probeCount) {
        out.i32(methods.size());
        methods.forEach(method -> method.forEach(out::text));
        out.i32(probeCount);
        for (int probe = 0; probe < probeCount; probe++) {
            int[] place = probes.getOrDefault(probe, new int[2]);
            out.i32(place[0]).i32(place[1]);
        }
        out.i32(slots.size());
        slots.forEach(slot -> out.i32(slot[0]).i32(slot[1]).i32(slot[2]).u8(slot[3]));
    }
}
