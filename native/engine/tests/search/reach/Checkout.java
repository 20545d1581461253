package reach;

import java.util.Objects;

public class Checkout {
    private final Gateway gateway;

    public Checkout(Gateway gateway) {
        this.gateway = Objects.requireNonNull(gateway);
    }

    public String pay(int cents) {
        gateway.connect();
        gateway.charge(cents);
        return "fake"; // reached
    }
}

interface Gateway {
    void connect();

    void charge(int cents);
}
