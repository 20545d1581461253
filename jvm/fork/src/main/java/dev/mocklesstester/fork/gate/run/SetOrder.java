package dev.mocklesstester.fork.gate.run;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Changes the order in which {@code Set.of} and {@code Map.of} iterate. The JDK draws it once for each JVM, so a test
 * that depends on it would pass in four JVMs one time in sixteen. The engine keeps the iterators from being compiled,
 * or the old order would live on in their code.
 */
final class SetOrder {
    private final SplittableRandom random = new SplittableRandom(0);
    private final List<StaticField> salts = new ArrayList<>();
    private boolean reversed;

    SetOrder() {
        try {
            for (Field field : Class.forName("java.util.ImmutableCollections").getDeclaredFields()) {
                if (List.of("SALT", "SALT32L", "REVERSE").contains(field.getName())) {
                    salts.add(new StaticField(field));
                }
            }
        } catch (ReflectiveOperationException e) {
            // A JDK may not allow this. The order then still differs between JVMs, by chance.
            salts.clear();
        }
    }

    void change() throws ReflectiveOperationException {
        reversed = !reversed;
        int magnitude = random.nextInt(1, Integer.MAX_VALUE);
        for (StaticField salt : salts) {
            if (salt.type == boolean.class) {
                salt.set(reversed);
            } else if (salt.type == long.class) {
                salt.set(2L * magnitude);
            } else {
                salt.set(reversed ? -magnitude : magnitude);
            }
        }
    }
}
