package dev.mocklesstester.fork.weave;

import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Adds our probes to a user class. No probe adds a jump, so the class's stack map frames stay valid. */
public final class Weaver {
    private Weaver() {}

    /** A method that the probes would take past the JVM's size limit gets fewer of them. */
    public static byte[] weave(byte[] original, Sites sites) {
        Map<String, Integer> overflows = new HashMap<>();
        while (true) {
            ClassNode owner = new ClassNode();
            new ClassReader(original).accept(owner, 0);
            sites.beginClass(owner.name);
            for (MethodNode method : owner.methods) {
                int overflowed = overflows.getOrDefault(method.name + method.desc, 0);
                if (method.instructions.size() == 0 || method.name.equals("$jacocoInit")) {
                    continue;
                }
                sites.beginMethod(method);
                if (overflowed < 1 && sites.wantsDecisions() && !method.name.equals("<clinit>")) {
                    new DecisionWeaver(method, sites).weave();
                }
                if (overflowed < 2) {
                    ThrowWeaver.weave(owner.name, method);
                }
                if (overflowed < 2 && sites.wantsSteps()) {
                    StepWeaver.weave(method);
                }
            }
            try {
                ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
                owner.accept(writer);
                return writer.toByteArray();
            } catch (MethodTooLargeException e) {
                if (overflows.merge(e.getMethodName() + e.getDescriptor(), 1, Integer::sum) > 2) {
                    throw e;
                }
            }
        }
    }
}
