package dev.mocklesstester.fork.diff;

import dev.mocklesstester.fork.wire.Output;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Describes a class file line by line, so that the engine can find the lines whose code differs from another version's.
 * Rust's {@code ClassOutline} explains the parts.
 */
public final class Outline {
    /** Maps a lambda's name to one that stays the same when another method of the class gets a lambda. */
    private final Map<String, String> lambdas = new HashMap<>();

    private final Output out;

    private Outline(Output out) {
        this.out = out;
    }

    public static void write(byte[] classFile, Output out) {
        new Outline(out).write(ClassTrees.read(classFile));
    }

    private void write(ClassNode owner) {
        nameLambdas(owner);
        out.text(declarations(owner)).i32(owner.methods.size());
        for (MethodNode method : owner.methods) {
            out.text(owner.name).text(method.name).text(method.desc);
            out.text(steadyName(method.name)).i32(method.access & 0xffff);
            writeCode(method);
        }
    }

    private void nameLambdas(ClassNode owner) {
        Map<String, Integer> counts = new HashMap<>();
        for (MethodNode method : owner.methods) {
            if (method.name.startsWith("lambda$")) {
                String stem = method.name.substring(0, method.name.lastIndexOf('$') + 1);
                lambdas.put(method.name, stem + counts.merge(stem + method.desc, 1, Integer::sum));
            }
        }
    }

    /** javac also numbers the methods by which a nested class gets at a private member. */
    private String steadyName(String name) {
        return name.startsWith("access$") ? "access$" : lambdas.getOrDefault(name, name);
    }

    /** Lists the supertypes, and the annotations that a framework may act on. */
    private static String declarations(ClassNode owner) {
        TreeSet<String> all = new TreeSet<>(owner.interfaces);
        all.add("extends " + owner.superName);
        addAnnotations(all, "", owner.visibleAnnotations);
        owner.fields.forEach(field -> addAnnotations(all, field.name, field.visibleAnnotations));
        owner.methods.forEach(method -> addAnnotations(all, method.name, method.visibleAnnotations));
        return all.toString();
    }

    private static void addAnnotations(TreeSet<String> all, String member, List<AnnotationNode> annotations) {
        for (AnnotationNode annotation : annotations == null ? List.<AnnotationNode>of() : annotations) {
            if (!annotation.desc.startsWith("Ljava/lang/")) {
                all.add(member + valueOf(annotation));
            }
        }
    }

    private static String valueOf(Object value) {
        if (value instanceof AnnotationNode) {
            return ((AnnotationNode) value).desc + valueOf(((AnnotationNode) value).values);
        }
        if (value instanceof List) {
            return ((List<?>) value).stream().map(Outline::valueOf).collect(Collectors.joining(",", "(", ")"));
        }
        return value instanceof String[] ? String.join(".", (String[]) value) : String.valueOf(value);
    }

    private void writeCode(MethodNode method) {
        Map<LabelNode, Integer> offsets = new HashMap<>();
        int offset = 0;
        for (AbstractInsnNode node : method.instructions) {
            if (node instanceof LabelNode) {
                offsets.put((LabelNode) node, offset);
            }
            offset += node.getOpcode() < 0 ? 0 : 1;
        }
        List<Piece> pieces = new ArrayList<>();
        offset = 0;
        for (AbstractInsnNode node : method.instructions) {
            if (node instanceof LineNumberNode) {
                pieces.add(new Piece(((LineNumberNode) node).line));
            } else if (node.getOpcode() >= 0) {
                if (pieces.isEmpty()) {
                    pieces.add(new Piece(0));
                }
                add(pieces.get(pieces.size() - 1), method, node, offsets, offset++);
            }
        }
        out.i32(pieces.size());
        pieces.forEach(piece -> piece.write(out));
    }

    private void add(Piece piece, MethodNode method, AbstractInsnNode node, Map<LabelNode, Integer> offsets, int at) {
        String operands = node.getOpcode() + " " + operands(node, piece.constants);
        piece.words.append(operands);
        piece.code.append(operands);
        int variable = node instanceof VarInsnNode
                ? ((VarInsnNode) node).var
                : node instanceof IincInsnNode ? ((IincInsnNode) node).var : -1;
        if (variable >= 0) {
            piece.words.append(nameOf(method, variable, offsets, at));
            piece.code.append('v').append(variable);
        }
        targetsOf(node).forEach(label -> piece.code.append('>').append(offsets.get(label) - at));
        for (TryCatchBlockNode block : method.tryCatchBlocks) {
            if (offsets.get(block.handler) == at) {
                piece.words.append(block.type);
                piece.code.append(block.type).append(offsets.get(block.start)).append('-');
                piece.code.append(offsets.get(block.end));
            }
        }
        piece.words.append(';');
        piece.code.append(';');
    }

    /** A variable's range starts after the instruction that first sets it. */
    private static String nameOf(MethodNode method, int variable, Map<LabelNode, Integer> offsets, int at) {
        for (LocalVariableNode local :
                method.localVariables == null ? List.<LocalVariableNode>of() : method.localVariables) {
            if (local.index == variable && offsets.get(local.start) <= at + 1 && at < offsets.get(local.end)) {
                return local.name;
            }
        }
        return "";
    }

    private static List<LabelNode> targetsOf(AbstractInsnNode node) {
        List<LabelNode> targets = new ArrayList<>();
        if (node instanceof JumpInsnNode) {
            targets.add(((JumpInsnNode) node).label);
        } else if (node instanceof TableSwitchInsnNode) {
            targets.addAll(((TableSwitchInsnNode) node).labels);
            targets.add(((TableSwitchInsnNode) node).dflt);
        } else if (node instanceof LookupSwitchInsnNode) {
            targets.addAll(((LookupSwitchInsnNode) node).labels);
            targets.add(((LookupSwitchInsnNode) node).dflt);
        }
        return targets;
    }

    private String operands(AbstractInsnNode node, List<Object> constants) {
        switch (node.getType()) {
            case AbstractInsnNode.INT_INSN:
                return node.getOpcode() == Opcodes.NEWARRAY
                        ? "" + ((IntInsnNode) node).operand
                        : constant(((IntInsnNode) node).operand, constants);
            case AbstractInsnNode.LDC_INSN:
                return constant(((LdcInsnNode) node).cst, constants);
            case AbstractInsnNode.IINC_INSN:
                return "" + ((IincInsnNode) node).incr;
            case AbstractInsnNode.TYPE_INSN:
                return ((TypeInsnNode) node).desc;
            case AbstractInsnNode.MULTIANEWARRAY_INSN:
                return ((MultiANewArrayInsnNode) node).desc + ((MultiANewArrayInsnNode) node).dims;
            case AbstractInsnNode.FIELD_INSN:
                return ((FieldInsnNode) node).owner + '.' + ((FieldInsnNode) node).name;
            case AbstractInsnNode.METHOD_INSN:
                MethodInsnNode call = (MethodInsnNode) node;
                return call.owner + '.' + steadyName(call.name) + call.desc;
            case AbstractInsnNode.INVOKE_DYNAMIC_INSN:
                InvokeDynamicInsnNode site = (InvokeDynamicInsnNode) node;
                StringBuilder text = new StringBuilder(site.name + site.desc);
                for (Object argument : site.bsmArgs) {
                    Handle handle = argument instanceof Handle ? (Handle) argument : null;
                    text.append(handle == null ? argument : handle.getOwner() + steadyName(handle.getName()));
                }
                return text.toString();
            case AbstractInsnNode.TABLESWITCH_INSN:
                return ((TableSwitchInsnNode) node).min + "-" + ((TableSwitchInsnNode) node).max;
            case AbstractInsnNode.LOOKUPSWITCH_INSN:
                return ((LookupSwitchInsnNode) node).keys.toString();
            default:
                return "";
        }
    }

    private static String constant(Object value, List<Object> constants) {
        if (value instanceof String || value instanceof Number) {
            constants.add(value);
        }
        return value.getClass().getSimpleName() + value;
    }

    /** The instructions from one entry of the line number table to the next. */
    private static final class Piece {
        final int line;
        final StringBuilder words = new StringBuilder();
        final StringBuilder code = new StringBuilder();
        final List<Object> constants = new ArrayList<>();

        Piece(int line) {
            this.line = line;
        }

        void write(Output out) {
            out.i32(line).text(words.toString()).text(code.toString()).i32(constants.size());
            constants.forEach(out::literal);
        }
    }
}
