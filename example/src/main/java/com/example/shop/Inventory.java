package com.example.shop;

import java.util.HashMap;
import java.util.Map;

/** Counts what is on the shelves. Digital products never run out. */
public class Inventory {
    private final Map<String, Integer> stock = new HashMap<>();

    public void receive(Product product, int quantity) {
        if (quantity <= 0) {
            throw new IllegalArgumentException("A delivery holds at least one item");
        }
        stock.merge(product.sku(), quantity, Integer::sum);
    }

    public int available(Product product) {
        return stock.getOrDefault(product.sku(), 0);
    }

    /** @throws OutOfStockException if fewer than {@code quantity} are available */
    public void take(Product product, int quantity) {
        if (product.isDigital()) {
            return;
        }
        int left = available(product) - quantity;
        if (left < 0) {
            throw new OutOfStockException(product.sku(), -left);
        }
        stock.put(product.sku(), left);
    }
}
