package dev.mocklesstester.guard;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Finds what a test leaves in a logger's diagnostic context (MDC), where the next test could read it. */
public final class LoggingContexts {
    /** Names for each class the static method that reads the whole context, and the one that empties it. */
    private static final Map<String, String[]> METHODS = Map.of(
            "org/slf4j/MDC", new String[] {"getCopyOfContextMap", "clear"},
            "org/apache/logging/log4j/ThreadContext", new String[] {"getContext", "clearAll"});

    private static final Set<Class<?>> USED = ConcurrentHashMap.newKeySet();

    private LoggingContexts() {}

    static boolean isOne(String internalName) {
        return METHODS.containsKey(internalName);
    }

    /** This is called after user code has called a class in {@link #METHODS}. */
    public static void used(Class<?> context) {
        if (StaticState.tracking) {
            USED.add(context);
        }
    }

    static boolean anyUsed() {
        return !USED.isEmpty();
    }

    /** Empties the contexts that the test has left something in, and describes one of them or returns null. */
    static String undo() {
        String change = null;
        for (Class<?> context : USED) {
            String[] methods = METHODS.get(context.getName().replace('.', '/'));
            try {
                Map<?, ?> entries = (Map<?, ?>) context.getMethod(methods[0]).invoke(null);
                if (entries != null && !entries.isEmpty()) {
                    change = "leaves an entry in the " + context.getSimpleName();
                    context.getMethod(methods[1]).invoke(null);
                }
            } catch (ReflectiveOperationException e) {
                change = "uses the " + context.getSimpleName() + ", which could not be read back";
            }
        }
        USED.clear();
        return change;
    }
}
