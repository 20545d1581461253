package com.example.shop;

/** A percentage off orders with many items. */
public final class BulkDiscount implements Discount {
    private final int minimumItems;
    private final int percent;

    public BulkDiscount(int minimumItems, int percent) {
        if (percent < 1 || percent > 50) {
            throw new IllegalArgumentException("A discount is between 1 and 50 percent");
        }
        this.minimumItems = minimumItems;
        this.percent = percent;
    }

    @Override
    public Money on(Money subtotal, int items) {
        return items < minimumItems ? Money.ZERO : Money.ofCents(subtotal.cents() * percent / 100);
    }
}
