package dev.mocklesstester.guard;

import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Shows {@link ComparisonHooks} the operands of each comparison in one of the project's classes. Libraries are left as
 * they are: what they decide matters only as far as the project's code or an assertion gets to see it.
 */
public final class ComparisonCalls extends MethodVisitor implements Opcodes {
    private static final String HOOKS = Type.getInternalName(ComparisonHooks.class);
    private static final String TWO_OBJECTS = "(Ljava/lang/Object;Ljava/lang/Object;)V";
    private static final int EXTRA_STACK = 2;

    private static final Set<String> EQUALITIES = Set.of("equals", "isEqual", "equalsIgnoreCase", "contentEquals");
    private static final Set<String> SEARCHES = Set.of("contains", "indexOf", "lastIndexOf", "matches", "matcher");
    private static final Set<String> LOOK_UPS = Set.of("contains", "containsKey", "containsValue", "get", "indexOf");

    /** This is false for a class file older than Java 5, which cannot load a class as a constant. */
    private final boolean hasClassConstants;

    private ComparisonCalls(MethodVisitor next, boolean hasClassConstants) {
        super(ASM9, next);
        this.hasClassConstants = hasClassConstants;
    }

    /** Takes a class that {@link Rewriter} has prepared. One that would grow too large stays as it is. */
    public static byte[] weave(byte[] rewritten) {
        ClassReader reader = new ClassReader(rewritten);
        if (SeededTables.isOne(reader)) {
            return rewritten;
        }
        boolean hasClassConstants = reader.readUnsignedShort(6) >= V1_5;
        ClassWriter writer = new ClassWriter(reader, 0);
        ClassVisitor weaver = new ClassVisitor(ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String desc, String generic, String[] thrown) {
                return new ComparisonCalls(super.visitMethod(access, name, desc, generic, thrown), hasClassConstants);
            }
        };
        try {
            reader.accept(weaver, 0);
            return writer.toByteArray();
        } catch (MethodTooLargeException e) {
            return rewritten;
        }
    }

    @Override
    public void visitJumpInsn(int opcode, Label label) {
        if (opcode >= IFEQ && opcode <= IFLE) {
            hook("numbers", "(II)V", DUP, ICONST_0);
        } else if (opcode >= IF_ICMPEQ && opcode <= IF_ICMPLE) {
            hook("numbers", "(II)V", DUP2);
        } else if (opcode == IF_ACMPEQ || opcode == IF_ACMPNE) {
            hook("same", TWO_OBJECTS, DUP2);
        } else if (opcode == IFNULL || opcode == IFNONNULL) {
            hook("same", TWO_OBJECTS, DUP, ACONST_NULL);
        }
        super.visitJumpInsn(opcode, label);
    }

    @Override
    public void visitInsn(int opcode) {
        int unordered = opcode == FCMPL || opcode == DCMPL ? ICONST_M1 : ICONST_1;
        if (opcode == LCMP) {
            hook("compare", "(JJ)I");
        } else if (opcode == FCMPL || opcode == FCMPG) {
            hook("compare", "(FFI)I", unordered);
        } else if (opcode == DCMPL || opcode == DCMPG) {
            hook("compare", "(DDI)I", unordered);
        } else {
            super.visitInsn(opcode);
        }
    }

    @Override
    public void visitTableSwitchInsn(int min, int max, Label otherwise, Label... labels) {
        hook("select", "(I)V", DUP);
        super.visitTableSwitchInsn(min, max, otherwise, labels);
    }

    @Override
    public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] labels) {
        hook("select", "(I)V", DUP);
        super.visitLookupSwitchInsn(otherwise, keys, labels);
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
        if (owner.startsWith("java/") && !name.equals("<init>")) {
            beforeCall(opcode == INVOKESTATIC, owner, name, Type.getArgumentTypes(descriptor));
        }
        super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
    }

    private void beforeCall(boolean isStatic, String owner, String name, Type[] parameters) {
        for (Type parameter : parameters) {
            if (parameter.getSort() != Type.OBJECT) {
                return;
            }
        }
        if (name.equals("getOrDefault") && !isStatic && parameters.length == 2) {
            hook("key", "(Ljava/lang/Object;)V", DUP2, POP);
        }
        if (parameters.length != (isStatic ? 2 : 1)) {
            return;
        }
        boolean isText = owner.equals("java/lang/String") || owner.equals("java/util/regex/Pattern");
        if (EQUALITIES.contains(name)) {
            hook("equal", TWO_OBJECTS, DUP2);
        } else if (isText && SEARCHES.contains(name)) {
            hook("search", TWO_OBJECTS, DUP2);
        } else if (isText && (name.equals("startsWith") || name.equals("endsWith"))) {
            hook(name.equals("startsWith") ? "start" : "end", TWO_OBJECTS, DUP2);
        } else if (!isStatic && owner.startsWith("java/util/") && LOOK_UPS.contains(name)) {
            hook("key", "(Ljava/lang/Object;)V", DUP);
        }
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
        super.visitFieldInsn(opcode, owner, name, descriptor);
        boolean isData = !Names.isGenerated(name) && !Names.isBystander(descriptor.substring(1));
        if (opcode == GETSTATIC && hasClassConstants && isData && !owner.startsWith("java/")) {
            super.visitLdcInsn(Type.getObjectType(owner));
            String unvariable = Type.getInternalName(Unvariable.class);
            super.visitMethodInsn(INVOKESTATIC, unvariable, "usedStatic", "(Ljava/lang/Class;)V", false);
        }
    }

    @Override
    public void visitMaxs(int stack, int locals) {
        super.visitMaxs(stack + EXTRA_STACK, locals);
    }

    private void hook(String name, String descriptor, int... operands) {
        for (int opcode : operands) {
            super.visitInsn(opcode);
        }
        super.visitMethodInsn(INVOKESTATIC, HOOKS, name, descriptor, false);
    }
}
