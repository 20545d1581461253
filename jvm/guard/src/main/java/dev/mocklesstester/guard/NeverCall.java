package dev.mocklesstester.guard;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Holds the methods that no generated code may reach. The guard stops any that is entered, whoever called it. */
public final class NeverCall {
    /** The hook itself uses these classes, so their methods are checked at the user's call, and not on entry. */
    private static final List<String> FOUNDATIONS =
            List.of("java/lang/Object", "java/lang/Thread", "java/util/ArrayList", "java/util/Arrays");

    private static final List<String> CONTAINER_STARTS = List.of(
            "org.springframework.boot.SpringApplication#run",
            "org.springframework.context.support.AbstractApplicationContext#refresh");

    private static MethodPattern[] patterns = {};
    private static boolean hasUsersEntries;
    private static ClassValue<Map<String, Boolean>> verdicts;

    private NeverCall() {}

    /** Takes the comma-separated entries of {@code neverCall}. They apply to classes rewritten from now on. */
    static void configure(String entries) {
        List<MethodPattern> parsed = new ArrayList<>();
        hasUsersEntries = false;
        for (String entry : entries.split(",")) {
            if (!entry.isBlank()) {
                parsed.add(new MethodPattern(entry));
                hasUsersEntries |= !CONTAINER_STARTS.contains(entry);
            }
        }
        patterns = parsed.toArray(new MethodPattern[0]);
        verdicts = new ClassValue<>() {
            @Override
            protected Map<String, Boolean> computeValue(Class<?> type) {
                return new ConcurrentHashMap<>();
            }
        };
    }

    /** Whether an entry names this method of this very class, given by its binary name with dots or slashes. */
    public static boolean names(String className, String method) {
        for (MethodPattern pattern : patterns) {
            if (pattern.matchesMethod(method) && pattern.matchesClass(className)) {
                return true;
            }
        }
        return false;
    }

    public static void enter(String method) {
        Hooks.block("never-call", method);
    }

    /** Checks a method that may override a forbidden one, or be inherited by a class in which it is forbidden. */
    public static void enterOn(Object receiver, String method) {
        Class<?> type = receiver.getClass();
        if (verdicts.get(type).computeIfAbsent(method, name -> isForbiddenIn(type, name))) {
            enter(type.getName() + "#" + method);
        }
    }

    public static void enterJdk(String method) {
        if (!ThreadRole.isGuarded()) {
            return;
        }
        ThreadRole role = ThreadRole.current();
        if (role.inGuard) {
            return;
        }
        role.inGuard = true;
        try {
            if (!Callers.includeMachinery()) {
                enter(method);
            }
        } finally {
            role.inGuard = false;
        }
    }

    static boolean isInUse() {
        return patterns.length > 0;
    }

    /** Whether the user has named methods, beyond those that start a Spring context and are checked on entry. */
    static boolean hasUsersEntries() {
        return hasUsersEntries;
    }

    static boolean namesAnywhere(String method) {
        for (MethodPattern pattern : patterns) {
            if (pattern.matchesMethod(method)) {
                return true;
            }
        }
        return false;
    }

    static boolean hooksJdkClass(String className) {
        for (MethodPattern pattern : patterns) {
            if (pattern.matchesClass(className)) {
                return MethodPattern.isJdkName(className.replace('/', '.')) && !FOUNDATIONS.contains(className);
            }
        }
        return false;
    }

    static EntryHook jdkHook(String className, String method) {
        return new EntryHook(
                NeverCall.class, "enterJdk", "Ljava/lang/String;", EntryHook.text(label(className, method)));
    }

    static String label(String className, String method) {
        return className.replace('/', '.') + "#" + method;
    }

    private static boolean isForbiddenIn(Class<?> type, String method) {
        for (MethodPattern pattern : patterns) {
            if (pattern.matchesMethod(method)
                    && pattern.matchesClass(type.getName())
                    && (!pattern.isWholeClass() || has(type, method))) {
                return true;
            }
        }
        for (Class<?> implemented : type.getInterfaces()) {
            if (isForbiddenIn(implemented, method)) {
                return true;
            }
        }
        return type.getSuperclass() != null && isForbiddenIn(type.getSuperclass(), method);
    }

    private static boolean has(Class<?> type, String name) {
        try {
            for (Method[] methods : List.of(type.getDeclaredMethods(), type.getMethods())) {
                for (Method method : methods) {
                    if (method.getName().equals(name)) {
                        return true;
                    }
                }
            }
            return false;
        } catch (LinkageError missingDependency) {
            return true;
        }
    }
}
