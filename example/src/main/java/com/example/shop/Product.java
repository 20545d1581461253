package com.example.shop;

import java.util.Objects;

/** Something that the shop sells. */
public final class Product {
    private final String sku;
    private final Money price;
    private final int grams;

    private Product(Builder builder) {
        this.sku = builder.sku;
        this.price = builder.price;
        this.grams = builder.grams;
    }

    public static Builder builder(String sku) {
        return new Builder(sku);
    }

    public String sku() {
        return sku;
    }

    public Money price() {
        return price;
    }

    public int grams() {
        return grams;
    }

    public boolean isDigital() {
        return grams == 0;
    }

    public static final class Builder {
        private final String sku;
        private Money price;
        private int grams;

        private Builder(String sku) {
            if (!sku.startsWith("SKU-")) {
                throw new IllegalArgumentException("A SKU starts with SKU-, unlike " + sku);
            }
            this.sku = sku;
        }

        public Builder price(Money price) {
            this.price = Objects.requireNonNull(price, "price");
            return this;
        }

        public Builder grams(int grams) {
            if (grams <= 0) {
                throw new IllegalArgumentException("A weight must be positive");
            }
            this.grams = grams;
            return this;
        }

        public Product build() {
            if (price == null) {
                throw new IllegalStateException(sku + " has no price");
            }
            return new Product(this);
        }
    }
}
