package dev.mocklesstester.guard;

import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.WeakHashMap;

/**
 * Keeps the system properties that static initialisers have added, as any use of their classes would. They are set only
 * while tests run in the loader of those classes, so that no other class's tests come to rely on them.
 */
final class InitialiserProperties {
    private static final Map<ClassLoader, Map<Object, Object>> BY_LOADER = new WeakHashMap<>();
    private static Map<Object, Object> current = new HashMap<>();

    private InitialiserProperties() {}

    /** Returns false if the property already has another value from elsewhere, on which other code may depend. */
    static synchronized boolean add(Properties system, Object key, Object value) {
        if (system.containsKey(key) && !current.containsKey(key)) {
            return system.get(key).equals(value);
        }
        current.put(key, value);
        return true;
    }

    static synchronized boolean has(Object key) {
        return current.containsKey(key);
    }

    static synchronized void switchTo(ClassLoader loader) {
        Properties system = System.getProperties();
        current.keySet().forEach(system::remove);
        current = BY_LOADER.computeIfAbsent(loader, unseen -> new HashMap<>());
        system.putAll(current);
    }
}
