package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class DiscountTest {
    @Test
    void leavesATrace() throws IOException {
        Files.writeString(Path.of("target", "existing-test-ran"), "");
    }

    @Test
    void tenItemsEarnADiscount() {
        assertEquals(0, new Discount().percent(9));
        assertEquals(15, new Discount().percent(10));
    }
}
