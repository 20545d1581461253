package post;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostageTest {
    @ParameterizedTest
    @CsvSource({"20, 180", "2000, 450"})
    void goesByWeight(int grams, int cents) {
        assertEquals(cents, new Postage().cents(grams));
    }
}
