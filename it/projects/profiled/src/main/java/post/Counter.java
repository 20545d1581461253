package post;

public class Counter {
    private final Tariff tariff;

    public Counter(Tariff tariff) {
        this.tariff = tariff;
    }

    public int charge(int kilos) {
        if (kilos > 30) {
            throw new IllegalArgumentException("too heavy");
        }
        return tariff.price(kilos);
    }
}
