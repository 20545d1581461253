package post;

public class Tariff {
    private final int centsForAKilo;

    public Tariff(int centsForAKilo) {
        this.centsForAKilo = centsForAKilo;
    }

    public int price(int kilos) {
        return kilos * centsForAKilo;
    }
}
