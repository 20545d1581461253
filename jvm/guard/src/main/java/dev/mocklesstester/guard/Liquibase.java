package dev.mocklesstester.guard;

import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Liquibase writes the machine's name into its lock table. It gets a made-up one, since a look-up trips the guard. */
final class Liquibase {
    static final String NETWORK = "liquibase/util/NetUtil";

    private static final Map<String, String> ANSWERS =
            Map.of("getLocalHostName", "localhost", "getLocalHostAddress", "127.0.0.1");

    private Liquibase() {}

    static void adapt(ClassNode type) {
        if (!type.name.equals(NETWORK)) {
            return;
        }
        for (MethodNode method : type.methods) {
            if (ANSWERS.containsKey(method.name) && method.desc.equals("()Ljava/lang/String;")) {
                method.instructions.clear();
                method.tryCatchBlocks.clear();
                method.localVariables = null;
                method.instructions.add(new LdcInsnNode(ANSWERS.get(method.name)));
                method.instructions.add(new InsnNode(Opcodes.ARETURN));
            }
        }
    }
}
