package dev.mocklesstester.fork.weave;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;

/**
 * Finds the JaCoCo probes that come first on each branch. JaCoCo puts a probe wherever two ways meet, so it counts a
 * branch as covered exactly if one of these was hit.
 */
final class BranchProbes implements Opcodes {
    private BranchProbes() {}

    /**
     * Returns the probes of each branch of each decision, in the order in which {@link DecisionWeaver} numbers both.
     *
     * @param probes the number of each probe in the instrumented method, by its first instruction
     */
    static Deque<List<List<Integer>>> of(MethodNode method, Map<AbstractInsnNode, Integer> probes) {
        Deque<List<List<Integer>>> decisions = new ArrayDeque<>();
        for (AbstractInsnNode node : method.instructions) {
            List<List<Integer>> branches = new ArrayList<>();
            branchesOf(node).forEach(start -> branches.add(firstProbes(start, probes)));
            if (!branches.isEmpty()) {
                decisions.add(branches);
            }
        }
        return decisions;
    }

    /** Returns where each branch starts, or nothing if the instruction is no decision. */
    private static List<AbstractInsnNode> branchesOf(AbstractInsnNode node) {
        int opcode = node.getOpcode();
        List<AbstractInsnNode> starts = new ArrayList<>();
        if (node instanceof TableSwitchInsnNode) {
            TableSwitchInsnNode table = (TableSwitchInsnNode) node;
            table.labels.stream().filter(label -> label != table.dflt).forEach(starts::add);
            starts.add(table.dflt);
        } else if (node instanceof LookupSwitchInsnNode) {
            starts.addAll(((LookupSwitchInsnNode) node).labels);
            starts.add(((LookupSwitchInsnNode) node).dflt);
        } else if (node instanceof JumpInsnNode && opcode != GOTO && opcode != JSR) {
            // The first branch is that of equal, less or greater, on which the first of two opposite opcodes jumps.
            boolean jumpsOnFirst = opcode == IFNULL || (opcode != IFNONNULL && (opcode - IFEQ) % 2 == 0);
            starts.add(node.getNext());
            starts.add(jumpsOnFirst ? 0 : 1, ((JumpInsnNode) node).label);
        }
        return starts;
    }

    private static List<Integer> firstProbes(AbstractInsnNode start, Map<AbstractInsnNode, Integer> probes) {
        List<Integer> found = new ArrayList<>();
        Set<AbstractInsnNode> seen = new HashSet<>();
        Deque<AbstractInsnNode> open = new ArrayDeque<>(List.of(start));
        while (!open.isEmpty()) {
            AbstractInsnNode node = open.pop();
            if (!seen.add(node)) {
                continue;
            }
            List<AbstractInsnNode> branches = branchesOf(node);
            if (probes.containsKey(node)) {
                found.add(probes.get(node));
            } else if (!branches.isEmpty()) {
                open.addAll(branches);
            } else if (node.getOpcode() == GOTO) {
                open.push(((JumpInsnNode) node).label);
            } else if (node.getNext() != null) {
                open.push(node.getNext());
            }
        }
        return found;
    }
}
