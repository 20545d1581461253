package dev.mocklesstester.gradle;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mocklesstester.core.options.Option;
import java.lang.reflect.Method;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class MocklessExtensionTest {
    @Test
    void theExtensionHasExactlyTheOptionsOfTheTable() throws NoSuchMethodException {
        Set<Method> declared = new HashSet<>(List.of(MocklessExtension.class.getMethods()));
        declared.addAll(List.of(MocklessExtension.Experimental.class.getMethods()));
        declared.addAll(List.of(MocklessExtension.Llm.class.getMethods()));
        declared.removeIf(Method::isDefault);
        Set<Method> needed = new HashSet<>();
        for (Option<?> option : Option.all()) {
            needed.addAll(ExtensionValues.gettersOf(option));
        }

        assertEquals(needed, declared);
    }
}
