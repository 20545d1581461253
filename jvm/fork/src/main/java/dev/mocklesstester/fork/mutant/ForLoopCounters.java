package dev.mocklesstester.fork.mutant;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.pitest.bytecode.analysis.InstructionMatchers;
import org.pitest.bytecode.analysis.MethodTree;
import org.pitest.mutationtest.build.intercept.Region;
import org.pitest.mutationtest.build.intercept.RegionInterceptor;

/**
 * Keeps the counters of for loops from being mutated. PIT's own filter for this searches forwards from every label,
 * which takes seconds on a long numerical method. This filter starts from the increment.
 */
final class ForLoopCounters extends RegionInterceptor {
    private static final Predicate<AbstractInsnNode> IGNORED =
            InstructionMatchers.notAnInstruction().asPredicate().or(node -> node.getOpcode() == Opcodes.GETFIELD);
    private static final Predicate<AbstractInsnNode> CONDITIONAL =
            InstructionMatchers.aConditionalJump().asPredicate();
    private static final Predicate<AbstractInsnNode> LIMIT = InstructionMatchers.anIntegerConstant()
            .asPredicate()
            .or(node -> node instanceof MethodInsnNode
                    || node.getOpcode() == Opcodes.BIPUSH
                    || node.getOpcode() == Opcodes.ARRAYLENGTH);

    @Override
    protected List<Region> computeRegions(MethodTree method) {
        Code code = new Code(method);
        List<Region> counters = new ArrayList<>();
        for (int i = 0; i + 2 < code.nodes.size(); i++) {
            if (code.at(i) instanceof IincInsnNode) {
                IincInsnNode step = (IincInsnNode) code.at(i);
                if (code.testsAtStart(i, step.var) || code.testsAtEnd(i, step.var)) {
                    counters.add(new Region(step, step));
                }
            }
        }
        return counters;
    }

    private static final class Code {
        final List<AbstractInsnNode> nodes = new ArrayList<>();
        private final Map<AbstractInsnNode, Integer> labels = new IdentityHashMap<>();

        Code(MethodTree method) {
            for (AbstractInsnNode node : method.instructions()) {
                if (node instanceof LabelNode) {
                    labels.put(node, nodes.size());
                }
                if (!IGNORED.test(node)) {
                    nodes.add(node);
                }
            }
        }

        /** Matches a loop as javac writes it: {@code start: load ... if end; label ... step; jump start; end:}. */
        boolean testsAtStart(int step, int counter) {
            int start = targetOf(step + 1);
            if (start < 0 || start >= step || !accesses(start + 1, Opcodes.ILOAD, counter)) {
                return false;
            }
            for (int test = start + 2; test + 1 < step; test++) {
                if (targetOf(test) == step + 2 && CONDITIONAL.test(at(test)) && at(test + 1) instanceof LabelNode) {
                    return true;
                }
            }
            return false;
        }

        /** Matches Eclipse's loop: {@code store; label; goto end; start: ... step; end: load ... limit; if start}. */
        boolean testsAtEnd(int step, int counter) {
            if (!accesses(step + 2, Opcodes.ILOAD, counter)) {
                return false;
            }
            for (int test = step + 4; test < nodes.size(); test++) {
                int start = targetOf(test);
                if (start >= 3
                        && start < step
                        && CONDITIONAL.test(at(test))
                        && LIMIT.test(at(test - 1))
                        && at(start - 1).getOpcode() == Opcodes.GOTO
                        && targetOf(start - 1) == step + 1
                        && at(start - 2) instanceof LabelNode
                        && accesses(start - 3, Opcodes.ISTORE, counter)) {
                    return true;
                }
            }
            return false;
        }

        AbstractInsnNode at(int position) {
            return nodes.get(position);
        }

        /** Returns the position that an instruction jumps to, or -1 if it is no jump. */
        private int targetOf(int position) {
            return at(position) instanceof JumpInsnNode ? labels.get(((JumpInsnNode) at(position)).label) : -1;
        }

        private boolean accesses(int position, int opcode, int variable) {
            return at(position).getOpcode() == opcode && ((VarInsnNode) at(position)).var == variable;
        }
    }
}
