package dev.mocklesstester.guard;

import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.security.CodeSource;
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

    /**
     * Returns "LocalDate.now, in Billing.isDue" or the like, or null for a read by the JDK, a logger or JUnit.
     *
     * @param source null for a foreign file, which not even a framework may read
     */
    static String place(String what, Source source) {
        StackFrame called = null;
        List<StackFrame> frames = frames();
        for (StackFrame frame : frames) {
            Class<?> type = frame.getDeclaringClass();
            // A class loader is passed over like the JDK, since it only finds a resource for the code that asked it.
            if (!Callers.isJdk(type) && !ClassLoader.class.isAssignableFrom(type)) {
                if (Names.isBystander(internalName(frame)) || source != null && isHousekeeping(frame, source, frames)) {
                    return null;
                }
                // A mock library names its classes by chance, and asks for the JDK's version.
                if (source != null && SuiteHost.isOn() && SuiteHost.isTestTool(internalName(frame))) {
                    return null;
                }
                if (source == null && isMailSettings(frame)) {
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

    /**
     * Whether a read only serves a database or a framework itself. H2 reads the clock for each statement, and Spring and
     * Hibernate read many settings as they start. A time or an identifier that they put into an object does count.
     */
    private static boolean isHousekeeping(StackFrame reader, Source source, List<StackFrame> frames) {
        String name = internalName(reader);
        boolean isFramework = Libraries.isFramework(name)
                && !name.startsWith("org/springframework/core/env/")
                && isInJar(reader.getDeclaringClass());
        // Hibernate's cache stamps each session and transaction, also where it is turned off.
        boolean reachesNoObject =
                source != Source.CLOCK && source != Source.CHANCE || name.startsWith("org/hibernate/cache/");
        if (Libraries.isDatabase(name) || isFramework && reachesNoObject) {
            return true;
        }
        // An entity's own callback, such as a @PostLoad method, reads for the project even while the database calls it.
        boolean isTheProjects = !isInJar(reader.getDeclaringClass()) && !Libraries.isTestDatabase(name);
        for (StackFrame frame : frames) {
            String method = frame.getMethodName();
            if (Libraries.isTestDatabase(internalName(frame)) && (!isTheProjects || method.equals("<init>"))) {
                return !method.equals("save");
            }
            if (isFramework && method.equals("<clinit>") && isInJar(frame.getDeclaringClass())) {
                return true;
            }
        }
        return false;
    }

    /** Whether JavaMail looks for a file of its own settings, and not for an attachment that the project has named. */
    private static boolean isMailSettings(StackFrame reader) {
        String name = internalName(reader);
        boolean readsSettings = name.contains("Mailcap") || name.contains("MimeType") || name.endsWith("/Session");
        return readsSettings && Libraries.isMail(name) && isInJar(reader.getDeclaringClass());
    }

    /** The project's own classes may have a framework's package, as Spring's samples do. They are in folders. */
    private static boolean isInJar(Class<?> type) {
        CodeSource code = type.getProtectionDomain().getCodeSource();
        return code != null
                && code.getLocation() != null
                && code.getLocation().getPath().endsWith(".jar");
    }

    private static String internalName(StackFrame frame) {
        return frame.getClassName().replace('.', '/');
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
