package dev.mocklesstester.guard;

import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.util.Iterator;
import java.util.Set;

/** Answers questions about the call stack. Walking it is slow, so they are asked only on rare paths. */
final class Callers {
    /** Hidden frames show who wrote a method reference such as {@code System::setProperty}. */
    private static final StackWalker STACK =
            StackWalker.getInstance(Set.of(Option.RETAIN_CLASS_REFERENCE, Option.SHOW_HIDDEN_FRAMES));

    private static final Set<String> POOLS =
            Set.of("java.util.Timer", "java.util.concurrent.ThreadPoolExecutor", "java.util.concurrent.ForkJoinPool");

    private Callers() {}

    /** Whether the hooked method was called by the JDK for its own purposes. */
    static boolean isJdk() {
        return STACK.walk(frames -> {
            Class<?> hooked = null;
            for (Iterator<StackFrame> rest = frames.iterator(); rest.hasNext(); ) {
                Class<?> caller = rest.next().getDeclaringClass();
                if (hooked == null) {
                    hooked = isGuard(caller) ? null : caller;
                } else if (caller != hooked && !passesOn(caller)) {
                    return isJdk(caller);
                }
            }
            return true;
        });
    }

    /** Whether the hooked method serves class loading, linking, the JDK's start-up or the guard. */
    static boolean includeMachinery() {
        return STACK.walk(frames -> frames.dropWhile(frame -> isGuard(frame.getDeclaringClass()))
                .anyMatch(frame ->
                        isMachinery(frame) || frame.getClassName().equals("java.lang.invoke.MethodHandleNatives")));
    }

    /** Whether a frame belongs to the guard, to a static initialiser of the JDK or to the loading of a class. */
    static boolean isMachinery(StackFrame frame) {
        Class<?> type = frame.getDeclaringClass();
        return isGuard(type) && type != Tasks.class
                || frame.getMethodName().equals("<clinit>") && isJdk(type)
                || frame.getMethodName().equals("loadClass") && ClassLoader.class.isAssignableFrom(type);
    }

    /** Whether a user's constructor is among the three nearest callers, which leaves room for an accessor. */
    static boolean isConstructor() {
        return STACK.walk(frames -> frames.dropWhile(frame -> isGuard(frame.getDeclaringClass()))
                .limit(3)
                .takeWhile(frame -> !isJdk(frame.getDeclaringClass()))
                .anyMatch(frame -> frame.getMethodName().equals("<init>")));
    }

    /** Whether the thread that is being started is one that a pool or a timer of the JDK runs its tasks on. */
    static boolean isPoolOrTimer() {
        return STACK.walk(
                frames -> frames.takeWhile(frame -> !frame.getMethodName().equals("<clinit>"))
                        .anyMatch(frame -> POOLS.contains(frame.getClassName())));
    }

    static boolean includeCodeOf(ClassLoader loader) {
        return STACK.walk(
                frames -> frames.anyMatch(frame -> frame.getDeclaringClass().getClassLoader() == loader));
    }

    static boolean isJdk(Class<?> type) {
        return type.getModule().getLayer() == ModuleLayer.boot();
    }

    static boolean isGuard(Class<?> type) {
        return type.getClassLoader() == Callers.class.getClassLoader()
                && type.getPackageName().equals(Callers.class.getPackageName());
    }

    private static boolean passesOn(Class<?> type) {
        String name = type.getName();
        return type == System.class
                || name.startsWith("java.lang.invoke.")
                || name.startsWith("java.lang.reflect.")
                || name.startsWith("jdk.internal.reflect.");
    }
}
