package dev.mocklesstester.guard;

import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Hooks the reads in a user's method that cannot be hooked inside the JDK, because the JDK's method is native or the
 * JDK calls it for itself too. It adds no jump, so the stack map frames stay valid.
 */
final class ReadCalls implements Opcodes {
    private static final String MACHINE = Type.getInternalName(Machine.class);
    private static final String STRING = "Ljava/lang/String;";

    private static final Set<String> PLACES = Names.words("java/io/File.getAbsolutePath java/io/File.getAbsoluteFile"
            + " java/io/File.getCanonicalPath java/io/File.getCanonicalFile java/io/File.toURI"
            + " java/nio/file/Path.toAbsolutePath java/nio/file/Path.toRealPath java/nio/file/Path.toUri");

    /** These calls tell of the machine. So does every call of a management bean that gives a number or a text. */
    private static final Set<String> FACTS = Names.words("java/io/File.getFreeSpace java/io/File.getTotalSpace"
            + " java/io/File.getUsableSpace java/nio/file/FileStore.getTotalSpace"
            + " java/nio/file/FileStore.getUsableSpace java/nio/file/FileStore.getUnallocatedSpace"
            + " java/nio/file/FileStore.name java/nio/file/FileStore.type java/nio/file/Files.probeContentType"
            + " java/lang/ProcessHandle.pid java/lang/Thread.activeCount"
            + " java/util/concurrent/ForkJoinPool.getCommonPoolParallelism"
            + " java/util/concurrent/ForkJoinPool.getParallelism java/awt/GraphicsEnvironment.isHeadless"
            + " java/nio/file/attribute/UserPrincipal.getName");

    private static final Set<String> FIXED_FACTS =
            Names.words("java/io/File.listRoots java/lang/Thread.getAllStackTraces"
                    + " java/lang/ProcessHandle.info java/lang/ProcessHandle.allProcesses java/lang/ProcessHandle.parent"
                    + " java/lang/management/RuntimeMXBean.getInputArguments"
                    + " java/lang/management/RuntimeMXBean.getSystemProperties");

    private static final Set<String> MEMBER_LISTS =
            Names.words("getMethods getDeclaredMethods getFields getDeclaredFields"
                    + " getConstructors getDeclaredConstructors getInterfaces getGenericInterfaces");

    private static final Set<String> FACT_TYPES = Set.of("I", "J", "D", "Z", STRING);

    private ReadCalls() {}

    static void weave(ClassNode type, MethodNode method) {
        if (Names.isBystander(type.name)) {
            return;
        }
        boolean draws = false;
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            if (instruction instanceof MethodInsnNode) {
                MethodInsnNode call = (MethodInsnNode) instruction;
                ThreadLocalCalls.weave(type, method, call);
                if (call.owner.startsWith("java/") || call.owner.startsWith("com/sun/management/")) {
                    draws |= DrawCalls.weave(method, call, method.maxLocals);
                    weave(method.instructions, call);
                }
            }
        }
        if (method.instructions.size() > 0) {
            method.maxStack += DrawCalls.STACK;
            method.maxLocals += draws ? DrawCalls.LOCALS : 0;
        }
    }

    private static void weave(InsnList code, MethodInsnNode call) {
        String key = call.owner + '.' + call.name;
        String result = Type.getReturnType(call.desc).getDescriptor();
        String shortName = key.substring(key.lastIndexOf('/') + 1);
        InsnList after = new InsnList();
        if (PLACES.contains(key)) {
            after.add(new MethodInsnNode(INVOKESTATIC, MACHINE, "place", "(" + result + ")" + result));
        } else if (FIXED_FACTS.contains(key)) {
            after.add(new LdcInsnNode(shortName));
            after.add(new MethodInsnNode(INVOKESTATIC, MACHINE, "fixedFact", "(" + STRING + ")V"));
        } else if (FACT_TYPES.contains(result) && (FACTS.contains(key) || call.owner.contains("/management/"))) {
            after.add(new LdcInsnNode(shortName));
            after.add(new MethodInsnNode(INVOKESTATIC, MACHINE, "fact", "(" + result + STRING + ")" + result));
        } else if (call.owner.equals("java/lang/Class") && MEMBER_LISTS.contains(call.name)) {
            String descriptor = "(Ljava/lang/Class;[Ljava/lang/Object;" + STRING + ")[Ljava/lang/Object;";
            code.insertBefore(call, new InsnNode(DUP));
            after.add(new LdcInsnNode(call.name));
            after.add(new MethodInsnNode(INVOKESTATIC, Type.getInternalName(Platform.class), "members", descriptor));
            after.add(new TypeInsnNode(CHECKCAST, result));
        }
        code.insert(call, after);
    }
}
