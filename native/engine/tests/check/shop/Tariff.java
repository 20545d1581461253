package shop;

public class Tariff {
    private final int price;

    public Tariff(int price) {
        this.price = price;
    }

    public int price() {
        return price;
    }
}
