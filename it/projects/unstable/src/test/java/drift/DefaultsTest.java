package drift;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.util.Locale;
import org.junit.jupiter.api.Test;

class DefaultsTest {
    @Test
    void nothingHasChangedTheDefaults() {
        assertEquals(3, new Settings().retries());
        assertNull(System.getProperty("drift.offline"));
        assertNotEquals(Locale.KOREA, Locale.getDefault());
    }
}
