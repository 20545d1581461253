package dev.mocklesstester.guard;

import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds on the stack which code is reading a {@link Source} or a file. */
final class Readers {
    private static final StackWalker STACK = StackWalker.getInstance(Set.of(Option.RETAIN_CLASS_REFERENCE));

    /** These classes name temporary files by chance. That is no read, as the gate varies temporary paths anyway. */
    private static final Set<String> NAMERS_OF_TEMPORARY_FILES =
            Set.of("java.nio.file.TempFileHelper", "java.io.File$TempDirectory");

    private Readers() {}

    /** Returns "LocalDate.now, in Billing.isDue" or the like, or null for a read by the JDK, a logger or JUnit. */
    static String place(String what) {
        StackFrame called = null;
        for (StackFrame frame : frames()) {
            Class<?> type = frame.getDeclaringClass();
            // A class loader is passed over like the JDK, since it only finds a resource for the code that asked it.
            if (!Callers.isJdk(type) && !ClassLoader.class.isAssignableFrom(type)) {
                if (Names.isBystander(frame.getClassName().replace('.', '/'))) {
                    return null;
                }
                String read = what != null || called == null ? what : name(called);
                return (read == null ? "" : read + ", ") + "in " + name(frame);
            }
            if (frame.getMethodName().equals("<clinit>") || NAMERS_OF_TEMPORARY_FILES.contains(frame.getClassName())) {
                return null;
            }
            called = frame;
        }
        return null;
    }

    /** Whether user code asked for this read, and not the guard, the JDK's own start or the loading of a class. */
    static boolean isUserCode() {
        return STACK.walk(frames -> frames.dropWhile(frame -> Callers.isGuard(frame.getDeclaringClass()))
                .filter(frame -> Callers.isMachinery(frame) || !Callers.isJdk(frame.getDeclaringClass()))
                .limit(1)
                .anyMatch(frame -> !Callers.isMachinery(frame)));
    }

    static List<Class<?>> initialisers() {
        List<Class<?>> classes = new ArrayList<>();
        for (StackFrame frame : frames()) {
            if (frame.getMethodName().equals("<clinit>") && Fields.isUserClass(frame.getDeclaringClass())) {
                classes.add(frame.getDeclaringClass());
            }
        }
        return classes;
    }

    /** Returns the frames of the stack, innermost first and without the guard's own. */
    private static List<StackFrame> frames() {
        return STACK.walk(frames -> frames.filter(frame -> !Callers.isGuard(frame.getDeclaringClass()))
                .collect(Collectors.toList()));
    }

    private static String name(StackFrame frame) {
        String type = frame.getClassName().substring(frame.getClassName().lastIndexOf('.') + 1);
        switch (frame.getMethodName()) {
            case "<init>":
                return "new " + type;
            case "<clinit>":
                return "the static initialiser of " + type;
            default:
                return type + "." + frame.getMethodName();
        }
    }
}
