package dev.mocklesstester.fork.mutant;

import dev.mocklesstester.fork.wire.Codes.MistakeKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Lists the {@link Mistake}s in one method's flow of control. A negated condition is noticed on either of its ways,
 * but most real faults lack a condition, which shows on one way alone.
 */
final class FlowMistakes {
    private final InsnList code;

    /** Each is the jump back at the end of a loop's body. */
    private final List<JumpInsnNode> loops = new ArrayList<>();

    private FlowMistakes(InsnList code) {
        this.code = code;
        for (AbstractInsnNode node : code) {
            if (node.getOpcode() == Opcodes.GOTO && targetOf(node) < code.indexOf(node)) {
                loops.removeIf(earlier -> earlier.label == ((JumpInsnNode) node).label);
                loops.add((JumpInsnNode) node);
            }
        }
    }

    /** Only the conditions that PIT negates are dropped, since it leaves out those that the compiler wrote. */
    static List<Mistake> of(ClassNode owner, MethodNode method, List<Mutant> mutants) {
        Set<Integer> conditions = new HashSet<>();
        for (Mutant mutant : mutants) {
            if (mutant.isIn(method.name, method.desc)
                    && mutant.negatesCondition()
                    && mutant.positions().size() == 1) {
                conditions.addAll(mutant.positions());
            }
        }
        FlowMistakes flow = new FlowMistakes(method.instructions);
        List<Mistake> found = new ArrayList<>();
        int line = 0;
        for (AbstractInsnNode node : method.instructions) {
            int position = method.instructions.indexOf(node);
            line = node instanceof LineNumberNode ? ((LineNumberNode) node).line : line;
            if (conditions.contains(position) && node instanceof JumpInsnNode && !flow.steersLoop(node)) {
                for (boolean alwaysJumps : new boolean[] {true, false}) {
                    found.add(new Mistake(MistakeKind.DROPPED_CONDITION, owner.name, method, line, position, null));
                    found.get(found.size() - 1).alwaysJumps = alwaysJumps;
                }
            }
            int exit = node.getOpcode() == Opcodes.GOTO ? flow.exitInPlaceOf(node) : -1;
            if (exit >= 0) {
                found.add(new Mistake(MistakeKind.EARLY_EXIT, owner.name, method, line, position, null));
                found.get(found.size() - 1).exit = exit;
            }
        }
        return found;
    }

    /** Whether this is a loop's own condition, without which it would not end. */
    private boolean steersLoop(AbstractInsnNode condition) {
        int position = code.indexOf(condition);
        return targetOf(condition) < position
                || loops.stream()
                        .anyMatch(loop -> targetOf(loop) < position
                                && position < code.indexOf(loop)
                                && targetOf(condition) > code.indexOf(loop));
    }

    /** Returns the index of the label after the loop if the jump starts its next round, and else -1. */
    private int exitInPlaceOf(AbstractInsnNode jump) {
        AbstractInsnNode end = targetOf(jump) < code.indexOf(jump) ? jump : ((JumpInsnNode) jump).label;
        // A `continue` in a `for` loop goes forward to the counter's step.
        while (end != null && (end.getOpcode() < 0 || end.getOpcode() == Opcodes.IINC)) {
            end = end.getNext();
        }
        for (JumpInsnNode loop : loops) {
            if (end != null && end.getOpcode() == Opcodes.GOTO && ((JumpInsnNode) end).label == loop.label) {
                return exitOf(loop);
            }
        }
        return -1;
    }

    /** The exit is where the loop's first condition jumps, since its frame is sure to fit every place in the body. */
    private int exitOf(JumpInsnNode loop) {
        AbstractInsnNode node = loop.label;
        while (!(node instanceof JumpInsnNode)) {
            node = node.getNext();
        }
        boolean leaves = node.getOpcode() != Opcodes.GOTO && targetOf(node) > code.indexOf(loop);
        return leaves
                        && localsAt(((JumpInsnNode) node).label).size()
                                <= localsAt(loop.label).size()
                ? targetOf(node)
                : -1;
    }

    private static List<Object> localsAt(AbstractInsnNode label) {
        AbstractInsnNode node = label;
        while (node.getOpcode() < 0 && !(node instanceof FrameNode)) {
            node = node.getNext();
        }
        return node instanceof FrameNode ? ((FrameNode) node).local : List.of();
    }

    private int targetOf(AbstractInsnNode jump) {
        return code.indexOf(((JumpInsnNode) jump).label);
    }
}
