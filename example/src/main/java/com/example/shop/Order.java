package com.example.shop;

/** Is filled, then paid, then shipped. */
public class Order {
    public enum Status {
        OPEN,
        PAID,
        SHIPPED
    }

    private static final Money FREE_SHIPPING_FROM = Money.ofCents(5000);
    private static final int HEAVY_GRAMS = 2000;

    private final Inventory inventory;
    private final Discount discount;
    private Status status = Status.OPEN;
    private Money subtotal = Money.ZERO;
    private int items;
    private long grams;

    public Order(Inventory inventory, Discount discount) {
        this.inventory = inventory;
        this.discount = discount;
    }

    public void add(Product product, int quantity) {
        require(Status.OPEN);
        if (quantity <= 0) {
            throw new IllegalArgumentException("Order at least one");
        }
        inventory.take(product, quantity);
        subtotal = subtotal.plus(product.price().times(quantity));
        items += quantity;
        grams += (long) product.grams() * quantity;
    }

    public Money shipping() {
        if (grams == 0 || subtotal.compareTo(FREE_SHIPPING_FROM) >= 0) {
            return Money.ZERO;
        }
        return Money.ofCents(grams > HEAVY_GRAMS ? 990 : 490);
    }

    public Money total() {
        return subtotal.minus(discount.on(subtotal, items)).plus(shipping());
    }

    /** Returns the change. */
    public Money pay(Money amount) {
        require(Status.OPEN);
        if (items == 0) {
            throw new IllegalStateException("The order is empty");
        }
        if (amount.compareTo(total()) < 0) {
            throw new IllegalArgumentException("The order costs " + total());
        }
        status = Status.PAID;
        return amount.minus(total());
    }

    public void ship() {
        require(Status.PAID);
        status = Status.SHIPPED;
    }

    public Status status() {
        return status;
    }

    private void require(Status expected) {
        if (status != expected) {
            throw new IllegalStateException("The order is " + status + ", not " + expected);
        }
    }
}
