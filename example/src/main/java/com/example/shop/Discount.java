package com.example.shop;

public interface Discount {
    /** How much to take off an order. */
    Money on(Money subtotal, int items);
}
