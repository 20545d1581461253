package com.example.shop;

public class OutOfStockException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int shortfall;

    public OutOfStockException(String sku, int shortfall) {
        super(sku + " is short by " + shortfall);
        this.shortfall = shortfall;
    }

    public int shortfall() {
        return shortfall;
    }
}
