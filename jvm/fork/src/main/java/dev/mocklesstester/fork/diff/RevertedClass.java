package dev.mocklesstester.fork.diff;

import org.objectweb.asm.Handle;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Gives one method of a class its earlier body, to see whether that method's change causes a difference. */
public final class RevertedClass {
    private static final String EARLIER = "$earlier";

    private RevertedClass() {}

    /** The result also has the earlier version's lambdas and removed members, which that body may use. */
    public static byte[] of(byte[] now, byte[] before, String name, String descriptor, String earlierName) {
        ClassNode owner = ClassTrees.read(now);
        ClassNode earlier = ClassTrees.read(before);
        MethodNode body = ClassTrees.method(earlier, earlierName, descriptor);
        MethodNode replaced = ClassTrees.method(owner, name, descriptor);
        earlier.methods.remove(body);
        for (MethodNode method : earlier.methods) {
            method.name += isLambda(method.name) ? EARLIER : "";
            if (ClassTrees.method(owner, method.name, method.desc) == null) {
                owner.methods.add(withEarlierLambdas(method));
            }
        }
        body.name = name;
        owner.methods.set(owner.methods.indexOf(replaced), withEarlierLambdas(body));
        for (FieldNode field : earlier.fields) {
            if (owner.fields.stream().noneMatch(it -> it.name.equals(field.name) && it.desc.equals(field.desc))) {
                owner.fields.add(field);
            }
        }
        return ClassTrees.write(owner);
    }

    private static MethodNode withEarlierLambdas(MethodNode method) {
        for (AbstractInsnNode node : method.instructions) {
            Object[] arguments =
                    node instanceof InvokeDynamicInsnNode ? ((InvokeDynamicInsnNode) node).bsmArgs : new Object[0];
            for (int i = 0; i < arguments.length; i++) {
                if (arguments[i] instanceof Handle && isLambda(((Handle) arguments[i]).getName())) {
                    Handle it = (Handle) arguments[i];
                    arguments[i] = new Handle(
                            it.getTag(), it.getOwner(), it.getName() + EARLIER, it.getDesc(), it.isInterface());
                }
            }
        }
        return method;
    }

    private static boolean isLambda(String name) {
        return name.startsWith("lambda$");
    }
}
