package post;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CounterTest {
    private Counter counter;

    @BeforeEach
    void open() {
        Tariff tariff = mock(Tariff.class);
        when(tariff.price(2)).thenReturn(500);
        counter = new Counter(tariff);
    }

    @Test
    void chargesByTheTariff() {
        assertCharge(500, 2);
    }

    @Test
    void takesALetter() {
        counter.charge(0);
    }

    private void assertCharge(int cents, int kilos) {
        assertEquals(cents, counter.charge(kilos));
    }
}
