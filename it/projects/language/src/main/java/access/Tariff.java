package access;

/** Abstract, and with no subclass. */
public abstract class Tariff {
    protected abstract int base();

    public int price(int units) {
        return units > 10 ? base() + units - 1 : base() + units;
    }
}
