package dev.mocklesstester.guard;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import java.lang.annotation.Retention;
import java.lang.reflect.Method;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PlatformTest {
    @AfterEach
    void restore() {
        Platform.vary(false);
    }

    @Test
    void anAnnotationOfTheJdkGainsOnlyAnElementThatCanBeRead() throws Exception {
        Retention annotation = Deprecated.class.getAnnotation(Retention.class);
        Platform.vary(true);

        Object[] elements =
                Platform.members(Retention.class, Retention.class.getDeclaredMethods(), "getDeclaredMethods");

        assertEquals(2, elements.length);
        for (Object element : elements) {
            assertNotNull(((Method) element).invoke(annotation));
        }
    }
}
