package model;

public final class Invoice {
    private final String number;
    private final int cents;

    public Invoice(String number, int cents) {
        if (cents <= 0) {
            throw new IllegalArgumentException("cents must be positive");
        }
        this.number = number;
        this.cents = cents;
    }

    public String getNumber() {
        return number;
    }

    public int getCents() {
        return cents;
    }
}
