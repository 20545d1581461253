package legacy;

import static org.junit.Assert.assertFalse;

import org.junit.Test;

public class TurnstileTest {
    @Test
    public void staysShutWithoutPayment() {
        assertFalse(new Turnstile().pass());
    }
}
