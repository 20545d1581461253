package dev.mocklesstester.fork.program;

import dev.mocklesstester.fork.load.ScopeLoader;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Stands in for the test's own object, so that a program can use what its test will inherit from the team's class. */
final class BaseClass {
    private final ScopeLoader loader;

    /** The object of the running program, which its fixture makes anew. */
    private Object test;

    BaseClass(ScopeLoader loader) {
        this.loader = loader;
    }

    Linker.Action link(Operation operation, Class<?> owner) throws ReflectiveOperationException {
        if (operation.name.equals("<init>")) {
            MethodHandle constructor = MethodHandles.publicLookup()
                    .findConstructor(subclassOf(operation.owner), MethodType.methodType(void.class));
            return arguments -> {
                test = constructor.invoke();
                return null;
            };
        }
        if (!operation.descriptor.startsWith("(")) {
            Field field = owner.getDeclaredField(operation.name);
            field.setAccessible(true);
            return arguments -> field.get(test);
        }
        MethodType type = MethodType.fromMethodDescriptorString(operation.descriptor, loader);
        Method method = owner.getDeclaredMethod(operation.name, type.parameterArray());
        method.setAccessible(true);
        MethodHandle handle = MethodHandles.lookup().unreflect(method).asFixedArity();
        MethodHandle onTest = Modifier.isStatic(method.getModifiers())
                ? MethodHandles.dropArguments(handle, 0, Object.class)
                : handle;
        MethodHandle spread = onTest.asType(onTest.type().generic()).asSpreader(Object[].class, type.parameterCount());
        return arguments -> (Object) spread.invokeExact(test, arguments);
    }

    private Class<?> subclassOf(String base) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(Opcodes.V1_8, Opcodes.ACC_PUBLIC, loader.freshName(), null, base, null);
        MethodVisitor code = writer.visitMethod(Opcodes.ACC_PUBLIC, "<init>", "()V", null, null);
        code.visitVarInsn(Opcodes.ALOAD, 0);
        code.visitMethodInsn(Opcodes.INVOKESPECIAL, base, "<init>", "()V", false);
        code.visitInsn(Opcodes.RETURN);
        code.visitMaxs(0, 0);
        return loader.define(writer.toByteArray());
    }
}
