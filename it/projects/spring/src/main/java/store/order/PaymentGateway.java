package store.order;

import java.math.BigDecimal;

/** Implemented by the deployment. */
public interface PaymentGateway {
    record Receipt(boolean approved, String reference) {}

    class Unavailable extends Exception {
        public Unavailable(String message) {
            super(message);
        }
    }

    Receipt charge(String cardToken, BigDecimal amount) throws Unavailable;

    void refund(String reference);
}
