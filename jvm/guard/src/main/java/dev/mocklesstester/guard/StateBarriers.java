package dev.mocklesstester.guard;

import static org.objectweb.asm.Opcodes.*;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** Adds calls of {@link StateHooks} to one method. They keep stack and locals as they were, so frames stay valid. */
final class StateBarriers {
    private static final String HOOKS = Type.getInternalName(StateHooks.class);
    private static final int EXTRA_STACK = 4;

    private final ClassNode type;
    private final MethodNode method;
    /** The insertions are made last, so that {@link MethodShape} reads the code as it was. */
    private final List<Runnable> insertions = new ArrayList<>();

    private MethodShape shape;
    private boolean initialisesLazily;

    StateBarriers(ClassNode type, MethodNode method) {
        this.type = type;
        this.method = method;
    }

    void insert() {
        if (method.instructions.size() == 0 || method.name.startsWith("$jacoco")) {
            return;
        }
        if (method.name.equals("<clinit>") || BaseClasses.setsUpWholeClass(type, method)) {
            bracketInitialiser();
        } else if (!Names.isInfrastructure(type.name)) {
            addBarriers();
        }
        insertions.forEach(Runnable::run);
        method.maxStack += EXTRA_STACK;
    }

    private void addBarriers() {
        for (AbstractInsnNode instruction : method.instructions) {
            if (instruction instanceof FieldInsnNode) {
                addBarrier((FieldInsnNode) instruction);
            } else if (instruction instanceof MethodInsnNode && ((MethodInsnNode) instruction).owner.endsWith("Map")) {
                excuseMemo((MethodInsnNode) instruction);
            }
        }
        if (initialisesLazily) {
            for (AbstractInsnNode exit : returns()) {
                before(exit, hook("settle", ""));
            }
        }
    }

    private void addBarrier(FieldInsnNode field) {
        if (Names.isGenerated(field.name) || Names.isInfrastructure(field.owner)) {
            return;
        }
        if (field.getOpcode() == PUTSTATIC || field.getOpcode() == PUTFIELD) {
            beforeWrite(field);
        } else if (field.desc.length() > 1 && !field.owner.startsWith("java/")) {
            afterRead(field);
        }
    }

    private void beforeWrite(FieldInsnNode put) {
        // The object under construction is not shared yet, and may not even be passed to a method.
        if (put.getOpcode() == PUTFIELD && method.name.equals("<init>") && put.owner.equals(type.name)) {
            return;
        }
        Use use = shape().ofWrite(put);
        initialisesLazily |= put.desc.length() > 1 && (use == Use.LAZY || use == Use.MEMO);
        if (put.getOpcode() == PUTSTATIC) {
            before(put, classOf(put.owner));
            before(
                    put,
                    new LdcInsnNode(put.name),
                    push(use),
                    hook("putStatic", "Ljava/lang/Class;Ljava/lang/String;I"));
        } else {
            before(put, copyReceiver(Type.getType(put.desc).getSize()));
            before(put, slot(put), new LdcInsnNode(put.name), push(use));
            before(put, hook("putField", "Ljava/lang/Object;ILjava/lang/String;I"));
        }
    }

    private void afterRead(FieldInsnNode get) {
        if (get.getOpcode() == GETSTATIC && Idioms.isLocked(get) && shape().borrows(get)) {
            insertions.add(() ->
                    method.instructions.insert(get, list(new InsnNode(DUP), hook("borrow", "Ljava/lang/Object;"))));
            return;
        }
        // Most reads are of types that cannot be containers, and those need no look at the method.
        Use use = MethodShape.mayHoldContainer(get) ? shape().ofRead(get) : null;
        if (use == null) {
            return;
        }
        InsnList code = get.getOpcode() == GETSTATIC
                ? list(new InsnNode(DUP), push(use), hook("read", "Ljava/lang/Object;I"))
                : list(new InsnNode(DUP), slot(get), push(use), hook("readField", "Ljava/lang/Object;II"));
        insertions.add(() -> method.instructions.insert(get, code));
    }

    private void excuseMemo(MethodInsnNode call) {
        int arguments = (Type.getArgumentsAndReturnSizes(call.desc) >> 2) - 1;
        if ((arguments == 1 || arguments == 2) && shape().consultsMemo(call)) {
            before(call, copyReceiver(arguments));
            before(call, push(Use.MEMO), hook("read", "Ljava/lang/Object;I"));
        }
    }

    private void bracketInitialiser() {
        for (AbstractInsnNode exit : returns()) {
            before(exit, classOf(type.name));
            before(exit, hook("leaveInitialiser", "Ljava/lang/Class;"));
        }
        LabelNode start = new LabelNode();
        LabelNode handler = new LabelNode();
        method.instructions.insert(list(hook("enterInitialiser", ""), start));
        method.instructions.add(handler);
        if (version() >= V1_6) {
            method.instructions.add(new FrameNode(F_FULL, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"}));
        }
        method.instructions.add(list(hook("failInitialiser", ""), new InsnNode(ATHROW)));
        method.tryCatchBlocks.add(new TryCatchBlockNode(start, handler, handler, null));
    }

    private List<AbstractInsnNode> returns() {
        List<AbstractInsnNode> returns = new ArrayList<>();
        for (AbstractInsnNode instruction : method.instructions) {
            if (instruction.getOpcode() >= IRETURN && instruction.getOpcode() <= RETURN) {
                returns.add(instruction);
            }
        }
        return returns;
    }

    private MethodShape shape() {
        if (shape == null) {
            shape = new MethodShape(method);
        }
        return shape;
    }

    private int version() {
        return type.version & 0xFFFF;
    }

    /** Returns code that pushes a class. A class file older than Java 5 has no class constants, so it looks it up. */
    private AbstractInsnNode[] classOf(String name) {
        if (version() >= V1_5) {
            return new AbstractInsnNode[] {new LdcInsnNode(Type.getObjectType(name))};
        }
        return new AbstractInsnNode[] {
            new LdcInsnNode(name.replace('/', '.')),
            new MethodInsnNode(INVOKESTATIC, "java/lang/Class", "forName", "(Ljava/lang/String;)Ljava/lang/Class;")
        };
    }

    /** Copies to the top of the stack the reference that lies under one or two slots. */
    private static AbstractInsnNode[] copyReceiver(int slotsAbove) {
        return slotsAbove == 1
                ? new AbstractInsnNode[] {new InsnNode(DUP2), new InsnNode(POP)}
                : new AbstractInsnNode[] {new InsnNode(DUP2_X1), new InsnNode(POP2), new InsnNode(DUP_X2)};
    }

    private void before(AbstractInsnNode place, AbstractInsnNode... code) {
        insertions.add(() -> method.instructions.insertBefore(place, list(code)));
    }

    private static AbstractInsnNode slot(FieldInsnNode field) {
        return new IntInsnNode(SIPUSH, SharedObjects.slot(field.name, field.desc));
    }

    private static AbstractInsnNode push(Use use) {
        return new IntInsnNode(BIPUSH, use.ordinal());
    }

    private static AbstractInsnNode hook(String name, String parameters) {
        return new MethodInsnNode(INVOKESTATIC, HOOKS, name, "(" + parameters + ")V");
    }

    private static InsnList list(AbstractInsnNode... code) {
        InsnList list = new InsnList();
        for (AbstractInsnNode instruction : code) {
            list.add(instruction);
        }
        return list;
    }
}
