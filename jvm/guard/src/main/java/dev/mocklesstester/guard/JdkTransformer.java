package dev.mocklesstester.guard;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Writes {@link EntryPoints} into the JDK: at once for the classes already loaded, and for the rest as they load. */
final class JdkTransformer implements ClassFileTransformer {
    private final EntryPoints entryPoints = new EntryPoints();
    private final Set<String> done = ConcurrentHashMap.newKeySet();

    private JdkTransformer() {}

    static void install(Instrumentation instrumentation) throws UnmodifiableClassException {
        JdkTransformer transformer = new JdkTransformer();
        // These two calls only load the classes that `transform` needs, which must not happen inside a transformation.
        transformer.applies("java/lang/Object");
        TaskCalls.around(null, "", "");
        instrumentation.addTransformer(transformer, true);
        // These load now, since the JVM skips the transformer for a class that loads with no heap or stack left.
        for (String name : transformer.entryPoints.vital) {
            Class.forName(Object.class.getModule(), name.replace('/', '.'));
        }
        // A class that loads during a transformation is not shown to the transformer, hence the loop.
        while (true) {
            List<Class<?>> pending = new ArrayList<>();
            for (Class<?> loaded : instrumentation.getAllLoadedClasses()) {
                String name = loaded.getName().replace('.', '/');
                if (transformer.applies(name)
                        && loaded.getModule().isNamed()
                        && instrumentation.isModifiableClass(loaded)
                        && transformer.done.add(name)) {
                    pending.add(loaded);
                }
            }
            if (pending.isEmpty()) {
                return;
            }
            instrumentation.retransformClasses(pending.toArray(new Class<?>[0]));
        }
    }

    private boolean applies(String className) {
        return entryPoints.covers(className) || NeverCall.hooksJdkClass(className);
    }

    @Override
    public byte[] transform(
            Module module, ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
        if (name == null || !module.isNamed() || !applies(name)) {
            return null;
        }
        try {
            ClassReader reader = new ClassReader(bytes);
            ClassWriter writer = new ClassWriter(reader, 0);
            reader.accept(new Hooking(writer, name), 0);
            done.add(name);
            return writer.toByteArray();
        } catch (RuntimeException | Error e) {
            // Halt, since the JVM would swallow the exception and go on without the hook.
            ThreadRole.current().armed = false;
            System.err.println("The guard cannot hook " + name + " (" + e + "). It supports JDK 11 to 25.");
            Runtime.getRuntime().halt(1);
            return null;
        }
    }

    private final class Hooking extends ClassVisitor {
        private final String className;

        Hooking(ClassVisitor next, String className) {
            super(Opcodes.ASM9, next);
            this.className = className;
        }

        @Override
        public MethodVisitor visitMethod(int access, String name, String descriptor, String generic, String[] thrown) {
            MethodVisitor writer = super.visitMethod(access, name, descriptor, generic, thrown);
            // In Thread only `join` is redirected, since our stand-in for `sleep` calls Thread.sleep itself.
            boolean timed =
                    entryPoints.isTimed(className) && (!className.equals("java/lang/Thread") || name.equals("join"));
            MethodVisitor next =
                    TaskCalls.around(timed ? new StandInCalls(writer, null, false) : writer, className, name);
            List<EntryHook> hooks = entryPoints.hooks(className, name, descriptor);
            if (NeverCall.hooksJdkClass(className) && NeverCall.names(className, name)) {
                hooks.add(NeverCall.jdkHook(className, name));
            }
            if (hooks.isEmpty()) {
                // Given its own writer back, ASM copies the method without decoding it.
                return next;
            }
            return new MethodVisitor(Opcodes.ASM9, next) {
                @Override
                public void visitCode() {
                    super.visitCode();
                    emit(false);
                }

                @Override
                public void visitInsn(int opcode) {
                    if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
                        emit(true);
                    }
                    super.visitInsn(opcode);
                }

                private void emit(boolean atExit) {
                    for (EntryHook hook : hooks) {
                        if (hook.isAtExit == atExit) {
                            hook.emit(writer, className, name);
                        }
                    }
                }

                @Override
                public void visitMaxs(int stack, int locals) {
                    super.visitMaxs(stack + EntryHook.STACK, locals);
                }
            };
        }
    }
}
