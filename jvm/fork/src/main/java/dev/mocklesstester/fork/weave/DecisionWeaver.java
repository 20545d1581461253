package dev.mocklesstester.fork.weave;

import dev.mocklesstester.fork.probe.Decisions;
import dev.mocklesstester.fork.probe.Tables;
import dev.mocklesstester.fork.probe.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;

/** Shows {@link Decisions} and {@link Texts} the operands of each comparison in one method. */
final class DecisionWeaver implements Opcodes {
    private static final String OBJECTS = "(Ljava/lang/Object;Ljava/lang/Object;I)V";

    private final InsnList code;
    private final Sites sites;
    private int line;

    /** This is set if the previous instruction sets {@code Decisions.gap}, which a jump on its result can use. */
    private boolean leftGap;

    DecisionWeaver(MethodNode method, Sites sites) {
        this.code = method.instructions;
        this.sites = sites;
    }

    void weave() {
        for (AbstractInsnNode node : code.toArray()) {
            if (node instanceof LineNumberNode) {
                line = ((LineNumberNode) node).line;
            } else if (node.getOpcode() >= 0) {
                leftGap = weave(node);
            }
        }
    }

    private boolean weave(AbstractInsnNode node) {
        int opcode = node.getOpcode();
        if (opcode >= IFEQ && opcode <= IFLE) {
            jumpOnOne(node, opcode - IFEQ);
        } else if (opcode >= IF_ICMPEQ && opcode <= IF_ICMPLE) {
            jumpOnTwo(node, opcode - IF_ICMPEQ, new Instructions().op(DUP2));
        } else if (opcode == IF_ACMPEQ || opcode == IF_ACMPNE) {
            jumpOnIdentity(node, new Instructions().op(DUP2));
        } else if (opcode == IFNULL || opcode == IFNONNULL) {
            jumpOnIdentity(node, new Instructions().op(DUP).op(ACONST_NULL));
        } else if (opcode == TABLESWITCH || opcode == LOOKUPSWITCH) {
            select(node);
        } else if (opcode >= LCMP && opcode <= DCMPG) {
            compareWide(node);
            return true;
        } else if (node instanceof MethodInsnNode) {
            return call((MethodInsnNode) node);
        }
        return false;
    }

    /** {@code relation} counts from 0 in the JVM's order ==, !=, <, >=, >, <=: three pairs of opposites. */
    private void jumpOnOne(AbstractInsnNode jump, int relation) {
        if (!leftGap) {
            jumpOnTwo(jump, relation, new Instructions().op(DUP).op(ICONST_0));
            return;
        }
        String probe =
                List.of("resultIsZero", "resultIsNegative", "resultIsPositive").get(relation / 2);
        code.insertBefore(jump, new Instructions().op(DUP).push(site(relation)).call(Decisions.class, probe, "(II)V"));
    }

    private void jumpOnTwo(AbstractInsnNode jump, int relation, Instructions operands) {
        String probe = List.of("equal", "less", "greater").get(relation / 2);
        code.insertBefore(jump, operands.push(site(relation)).call(Decisions.class, probe, "(III)V"));
    }

    private int site(int relation) {
        boolean ordering = relation >= 2;
        return sites.decision(ordering ? 3 : 2, ordering, line);
    }

    private void jumpOnIdentity(AbstractInsnNode jump, Instructions operands) {
        code.insertBefore(jump, operands.push(site(0)).call(Decisions.class, "same", OBJECTS));
    }

    private void select(AbstractInsnNode node) {
        int[] keys;
        if (node instanceof TableSwitchInsnNode) {
            TableSwitchInsnNode table = (TableSwitchInsnNode) node;
            keys = IntStream.rangeClosed(table.min, table.max)
                    .filter(key -> table.labels.get(key - table.min) != table.dflt)
                    .toArray();
        } else {
            keys = ((LookupSwitchInsnNode) node)
                    .keys.stream().mapToInt(key -> key).toArray();
        }
        Instructions probe = new Instructions().op(DUP).push(Tables.add(keys));
        probe.push(sites.decision(keys.length + 1, false, line));
        code.insertBefore(node, probe.call(Decisions.class, "select", "(III)V"));
    }

    private void compareWide(AbstractInsnNode node) {
        int opcode = node.getOpcode();
        Instructions probe = new Instructions();
        String descriptor = "(JJI)I";
        if (opcode != LCMP) {
            probe.op(opcode == FCMPL || opcode == DCMPL ? ICONST_M1 : ICONST_1);
            descriptor = opcode <= FCMPG ? "(FFII)I" : "(DDII)I";
        }
        code.insertBefore(node, probe.push(sites.upcoming()).call(Decisions.class, "compare", descriptor));
        code.remove(node);
    }

    private boolean call(MethodInsnNode call) {
        HiddenComparison hidden = HiddenComparison.of(call);
        if (hidden != null) {
            Instructions probe =
                    new Instructions().op(hidden.operands == 1 ? DUP : DUP2).push(sites.upcoming());
            code.insertBefore(call, probe.call(Texts.class, hidden.probe, hidden.descriptor));
        } else if (call.owner.equals("java/lang/String") && call.name.equals("hashCode")) {
            switchOnText(call);
        }
        return call.desc.endsWith(")Z") && (hidden != null || !call.owner.startsWith("java/"));
    }

    private void switchOnText(MethodInsnNode hashCode) {
        AbstractInsnNode node = Instructions.next(hashCode);
        if (node.getOpcode() != LOOKUPSWITCH && node.getOpcode() != TABLESWITCH) {
            return;
        }
        // javac compares with each label in turn, and then switches a second time on the label's position.
        List<String> labels = new ArrayList<>();
        for (node = node.getNext();
                node != null && node.getOpcode() != LOOKUPSWITCH && node.getOpcode() != TABLESWITCH;
                node = node.getNext()) {
            if (node instanceof LdcInsnNode && ((LdcInsnNode) node).cst instanceof String) {
                labels.add((String) ((LdcInsnNode) node).cst);
            }
        }
        Instructions probe = new Instructions().op(DUP).push(Tables.add(labels.toArray(new String[0])));
        code.insertBefore(
                hashCode, probe.push(sites.upcoming()).call(Texts.class, "select", "(Ljava/lang/Object;II)V"));
    }
}
