package com.example.shop;

/** An amount in cents, never negative. */
public final class Money implements Comparable<Money> {
    public static final Money ZERO = new Money(0);

    private final long cents;

    private Money(long cents) {
        this.cents = cents;
    }

    public static Money ofCents(long cents) {
        if (cents < 0) {
            throw new IllegalArgumentException("An amount cannot be negative: " + cents);
        }
        return new Money(cents);
    }

    public long cents() {
        return cents;
    }

    public Money plus(Money other) {
        return ofCents(cents + other.cents);
    }

    /** Stops at zero, as a discount cannot exceed the price. */
    public Money minus(Money other) {
        return other.cents >= cents ? ZERO : ofCents(cents - other.cents);
    }

    public Money times(int factor) {
        return ofCents(cents * factor);
    }

    @Override
    public int compareTo(Money other) {
        return Long.compare(cents, other.cents);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Money && ((Money) other).cents == cents;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(cents);
    }

    @Override
    public String toString() {
        return cents / 100 + (cents % 100 < 10 ? ".0" : ".") + cents % 100;
    }
}
