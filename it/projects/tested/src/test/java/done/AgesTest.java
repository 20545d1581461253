package done;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class AgesTest {
    @Test
    void adulthoodStartsAtEighteen() {
        assertEquals("minor", new Ages().group(17));
        assertEquals("adult", new Ages().group(18));
    }
}
