package dev.mocklesstester.guard;

import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Shows {@link ThreadLocals} and {@link LoggingContexts} each use of a thread-local in a user's method. */
final class ThreadLocalCalls implements Opcodes {
    private static final Set<String> OWNERS = Set.of(
            "java/lang/ThreadLocal",
            "java/lang/InheritableThreadLocal",
            "org/springframework/core/NamedThreadLocal",
            "org/springframework/core/NamedInheritableThreadLocal",
            "com/alibaba/ttl/TransmittableThreadLocal");
    private static final String LOCAL = "Ljava/lang/ThreadLocal;";
    private static final String OBJECT = "Ljava/lang/Object;";

    private ThreadLocalCalls() {}

    static void weave(ClassNode type, MethodNode method, MethodInsnNode call) {
        // A class file older than Java 5 has no class constants.
        if (LoggingContexts.isOne(call.owner) && (type.version & 0xFFFF) >= V1_5) {
            InsnList after = new InsnList();
            after.add(new LdcInsnNode(Type.getObjectType(call.owner)));
            String contexts = Type.getInternalName(LoggingContexts.class);
            after.add(new MethodInsnNode(INVOKESTATIC, contexts, "used", "(Ljava/lang/Class;)V"));
            method.instructions.insert(call, after);
        }
        if (call.getOpcode() != INVOKEVIRTUAL || !OWNERS.contains(call.owner) || Names.isInfrastructure(type.name)) {
            return;
        }
        InsnList before = new InsnList();
        String signature = call.name + call.desc;
        if (signature.equals("get()" + OBJECT)) {
            before.add(new InsnNode(DUP));
            method.instructions.insert(call, hook("got", "(" + LOCAL + OBJECT + ")" + OBJECT));
        } else if (signature.equals("set(" + OBJECT + ")V")) {
            boolean isGetter = Names.isGetter(method.name) && !Idioms.storesParameter(method, call);
            before.add(new InsnNode(DUP2));
            before.add(new InsnNode(isGetter ? ICONST_1 : ICONST_0));
            before.add(hook("setting", "(" + LOCAL + OBJECT + "Z)V"));
        } else if (signature.equals("remove()V")) {
            before.add(new InsnNode(DUP));
            before.add(hook("removing", "(" + LOCAL + ")V"));
        }
        method.instructions.insertBefore(call, before);
    }

    private static MethodInsnNode hook(String name, String descriptor) {
        return new MethodInsnNode(INVOKESTATIC, Type.getInternalName(ThreadLocals.class), name, descriptor);
    }
}
