package dev.mocklesstester.fork.program;

import dev.mocklesstester.fork.load.ScopeLoader;
import dev.mocklesstester.fork.probe.Steps;
import dev.mocklesstester.fork.wire.Codes.OperationKind;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;

/** Writes the class that stands for a lambda of the test. Unlike a proxy, it keeps default methods and exceptions. */
final class Lambdas {
    private static final Type OBJECT = Type.getType(Object.class);

    private Lambdas() {}

    static Linker.Action implement(ScopeLoader loader, Class<?> functional, Operation operation)
            throws ReflectiveOperationException {
        Type self = Type.getObjectType(loader.freshName());
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        String[] interfaces = {Type.getInternalName(functional)};
        int flags = Opcodes.ACC_PUBLIC | Opcodes.ACC_SYNTHETIC;
        writer.visit(Opcodes.V1_8, flags, self.getInternalName(), null, OBJECT.getInternalName(), interfaces);
        writer.visitField(Opcodes.ACC_PRIVATE, "value", OBJECT.getDescriptor(), null, null);

        GeneratorAdapter code = method(writer, "<init>", "(Ljava/lang/Object;)V");
        code.loadThis();
        code.visitMethodInsn(Opcodes.INVOKESPECIAL, OBJECT.getInternalName(), "<init>", "()V", false);
        code.loadThis();
        code.loadArg(0);
        code.putField(self, "value", OBJECT);
        code.returnValue();
        code.endMethod();

        // An interface that narrows a generic method has one abstract method under several descriptors.
        Set<String> written = new HashSet<>();
        for (Method method : functional.getMethods()) {
            String descriptor = Type.getMethodDescriptor(method);
            if (Modifier.isAbstract(method.getModifiers())
                    && method.getName().equals(operation.name)
                    && written.add(descriptor)) {
                body(method(writer, operation.name, descriptor), self, operation.kind);
            }
        }
        Constructor<?> constructor = loader.define(writer.toByteArray()).getConstructor(Object.class);
        return arguments -> constructor.newInstance(arguments.length == 0 ? null : arguments[0]);
    }

    private static void body(GeneratorAdapter code, Type self, OperationKind kind) {
        code.visitMethodInsn(Opcodes.INVOKESTATIC, Type.getInternalName(Steps.class), "step", "()V", false);
        if (kind == OperationKind.LAMBDA_CONSTANT) {
            code.loadThis();
            code.getField(self, "value", OBJECT);
            code.unbox(code.getReturnType());
        } else if (kind == OperationKind.LAMBDA_FIRST_PARAMETER) {
            code.loadArg(0);
            code.valueOf(code.getArgumentTypes()[0]);
            code.unbox(code.getReturnType());
        }
        code.returnValue();
        code.endMethod();
    }

    private static GeneratorAdapter method(ClassWriter writer, String name, String descriptor) {
        return new GeneratorAdapter(
                writer.visitMethod(Opcodes.ACC_PUBLIC, name, descriptor, null, null),
                Opcodes.ACC_PUBLIC,
                name,
                descriptor);
    }
}
