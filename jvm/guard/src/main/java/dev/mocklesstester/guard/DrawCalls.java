package dev.mocklesstester.guard;

import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Passes each random number that a user's method draws through {@link Chance}, with its generator and its range. */
final class DrawCalls implements Opcodes {
    /** The added code needs at most this much stack, for a generator and two wide bounds. */
    static final int STACK = 5;

    /** The added code keeps the generator and the arguments in this many new locals, and never across a jump. */
    static final int LOCALS = 5;

    private static final String CHANCE = Type.getInternalName(Chance.class);
    private static final String OBJECT = "Ljava/lang/Object;";

    private static final Set<String> GENERATORS = Set.of(
            "java/security/SecureRandom",
            "java/util/Random",
            "java/util/SplittableRandom",
            "java/util/concurrent/ThreadLocalRandom",
            "java/util/random/RandomGenerator");

    /** The range of a draw that is given none. It starts at zero, as negative numbers come often by themselves. */
    private static final Map<String, Object[]> BOUNDS = Map.of(
            "nextInt", new Object[] {0, Integer.MAX_VALUE},
            "nextLong", new Object[] {0L, Long.MAX_VALUE},
            "nextFloat", new Object[] {0f, 1f},
            "nextDouble", new Object[] {0d, 1d},
            "random", new Object[] {0d, 1d});

    private DrawCalls() {}

    /** Hooks the call if it draws a number, and says whether it does. {@code spare} is the first unused local. */
    static boolean weave(MethodNode method, MethodInsnNode call, int spare) {
        boolean isMath = call.name.equals("random") && call.owner.matches("java/lang/(Strict)?Math");
        if (!isMath && (call.getOpcode() == INVOKESTATIC || !GENERATORS.contains(call.owner))) {
            return false;
        }
        Type[] parameters = Type.getArgumentTypes(call.desc);
        InsnList after = new InsnList();
        after.add(isMath ? new InsnNode(ACONST_NULL) : new VarInsnNode(ALOAD, spare));
        if (BOUNDS.containsKey(call.name)) {
            between(call, parameters, spare, after);
        } else if (call.name.equals("nextBytes")) {
            after.add(new VarInsnNode(ALOAD, spare + 1));
            after.add(hook("bytes", "(" + OBJECT + "[B)V"));
        } else if (call.name.equals("nextBoolean")) {
            after.add(hook("coin", "(Z" + OBJECT + ")Z"));
        } else if (call.name.equals("nextGaussian") && parameters.length == 0) {
            after.add(hook("gaussian", "(D" + OBJECT + ")D"));
        } else {
            return false;
        }
        if (!isMath) {
            method.instructions.insertBefore(call, copyOperands(parameters, spare));
        }
        method.instructions.insert(call, after);
        return true;
    }

    private static void between(MethodInsnNode call, Type[] parameters, int spare, InsnList after) {
        Object[] bounds = BOUNDS.get(call.name);
        if (parameters.length < 2) {
            after.add(new LdcInsnNode(bounds[0]));
        }
        if (parameters.length == 0) {
            after.add(new LdcInsnNode(bounds[1]));
        }
        load(parameters, spare, after);
        String number = Type.getReturnType(call.desc).getDescriptor();
        after.add(hook("between", "(" + number + OBJECT + number + number + ")" + number));
    }

    private static InsnList copyOperands(Type[] parameters, int spare) {
        InsnList code = new InsnList();
        for (int i = parameters.length - 1; i >= 0; i--) {
            code.add(new VarInsnNode(parameters[i].getOpcode(ISTORE), spare + 1 + 2 * i));
        }
        code.add(new InsnNode(DUP));
        code.add(new VarInsnNode(ASTORE, spare));
        load(parameters, spare, code);
        return code;
    }

    private static void load(Type[] parameters, int spare, InsnList code) {
        for (int i = 0; i < parameters.length; i++) {
            code.add(new VarInsnNode(parameters[i].getOpcode(ILOAD), spare + 1 + 2 * i));
        }
    }

    private static MethodInsnNode hook(String name, String descriptor) {
        return new MethodInsnNode(INVOKESTATIC, CHANCE, name, descriptor);
    }
}
