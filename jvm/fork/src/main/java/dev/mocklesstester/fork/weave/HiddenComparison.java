package dev.mocklesstester.fork.weave;

import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;

/** The kinds of JDK call that compare their operands, each with the method of {@code Texts} that records it. */
enum HiddenComparison {
    EQUAL("equal"),
    PART("part"),
    MEMBER("member"),
    ENUM_CONSTANT("enumConstant"),
    PATTERN("pattern"),
    MATCHES("matches"),
    INDEX_OF("indexOf", 2, "(Ljava/lang/Object;II)V"),
    NUMBER("number", 1, "(Ljava/lang/Object;I)V");

    private static final Set<String> EQUALITIES =
            Set.of("equals", "equalsIgnoreCase", "contentEquals", "compareTo", "compareToIgnoreCase");
    private static final Set<String> PARTS = Set.of("startsWith", "endsWith", "contains", "indexOf", "lastIndexOf");
    private static final Set<String> LOOK_UPS = Set.of("get", "containsKey", "contains", "remove");

    final String probe;
    final int operands;
    final String descriptor;

    HiddenComparison(String probe) {
        this(probe, 2, "(Ljava/lang/Object;Ljava/lang/Object;I)V");
    }

    HiddenComparison(String probe, int operands, String descriptor) {
        this.probe = probe;
        this.operands = operands;
        this.descriptor = descriptor;
    }

    static HiddenComparison of(MethodInsnNode call) {
        if (!call.owner.startsWith("java/") || call.getOpcode() == Opcodes.INVOKESPECIAL) {
            return null;
        }
        Type[] arguments = Type.getArgumentTypes(call.desc);
        boolean isStatic = call.getOpcode() == Opcodes.INVOKESTATIC;
        boolean onString = call.owner.equals("java/lang/String");
        if (onString && call.name.endsWith("ndexOf") && call.desc.equals("(I)I")) {
            return INDEX_OF;
        }
        if (isStatic && call.name.startsWith("parse") && call.desc.matches("\\(Ljava/lang/String;\\)[BSIJFD]")) {
            return NUMBER;
        }
        for (Type argument : arguments) {
            if (argument.getSort() != Type.OBJECT) {
                return null;
            }
        }
        return arguments.length + (isStatic ? 0 : 1) == 2 ? ofTwoObjects(call, onString) : null;
    }

    private static HiddenComparison ofTwoObjects(MethodInsnNode call, boolean onString) {
        if (EQUALITIES.contains(call.name)) {
            return EQUAL;
        }
        if (onString) {
            return PARTS.contains(call.name) ? PART : call.name.equals("matches") ? MATCHES : null;
        }
        if (call.owner.equals("java/util/regex/Pattern")) {
            return call.name.startsWith("matche") ? PATTERN : null;
        }
        if (call.owner.equals("java/lang/Enum")) {
            return call.name.equals("valueOf") ? ENUM_CONSTANT : null;
        }
        return call.owner.startsWith("java/util/") && LOOK_UPS.contains(call.name) ? MEMBER : null;
    }
}
