package dev.mocklesstester.guard;

import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** We silence SLF4J with its no-op provider. This gives that a working MDC if the project's provider has one. */
final class Slf4j {
    private static final String SILENT_PROVIDER = "org/slf4j/helpers/NOP_FallbackServiceProvider";
    private static final String NO_MDC = "org/slf4j/helpers/NOPMDCAdapter";
    private static final String WORKING_MDC = "org/slf4j/helpers/BasicMDCAdapter";

    static boolean needsMdc;

    private Slf4j() {}

    static void adapt(ClassNode type) {
        if (!needsMdc || !type.name.equals(SILENT_PROVIDER)) {
            return;
        }
        for (MethodNode method : type.methods) {
            for (AbstractInsnNode instruction : method.instructions) {
                if (instruction instanceof TypeInsnNode && ((TypeInsnNode) instruction).desc.equals(NO_MDC)) {
                    ((TypeInsnNode) instruction).desc = WORKING_MDC;
                } else if (instruction instanceof MethodInsnNode
                        && ((MethodInsnNode) instruction).owner.equals(NO_MDC)) {
                    ((MethodInsnNode) instruction).owner = WORKING_MDC;
                }
            }
        }
    }
}
