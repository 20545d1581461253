package dev.mocklesstester.gradle;

import dev.mocklesstester.core.options.Option;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.gradle.api.provider.Provider;

/** Reads the extension by the option table, so that its values are checked just as those on the command line are. */
final class ExtensionValues {
    private ExtensionValues() {}

    static Map<String, String> of(MocklessExtension extension) {
        Map<String, String> texts = new TreeMap<>();
        for (Option<?> option : Option.all()) {
            Object value = property(extension, option).getOrNull();
            if (value instanceof List) {
                value = ((List<?>) value).stream().map(String::valueOf).collect(Collectors.joining(","));
            }
            if (value != null) {
                texts.put(option.name(), value.toString());
            }
        }
        return texts;
    }

    /** The getters that lead from the extension to an option, one for each part of its dotted name. */
    static List<Method> gettersOf(Option<?> option) throws NoSuchMethodException {
        List<Method> getters = new ArrayList<>();
        Class<?> owner = MocklessExtension.class;
        for (String part : option.name().split("\\.")) {
            Method getter = owner.getMethod("get" + Character.toUpperCase(part.charAt(0)) + part.substring(1));
            getters.add(getter);
            owner = getter.getReturnType();
        }
        return getters;
    }

    private static Provider<?> property(MocklessExtension extension, Option<?> option) {
        try {
            Object holder = extension;
            for (Method getter : gettersOf(option)) {
                holder = getter.invoke(holder);
            }
            return (Provider<?>) holder;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("The extension lacks the option " + option.name(), e);
        }
    }
}
