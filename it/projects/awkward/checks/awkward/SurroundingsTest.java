package awkward;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class SurroundingsTest {
    @Test
    void oneIsOne() {
        assertEquals(1, new Surroundings().one());
    }
}
