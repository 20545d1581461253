package com.example.shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class InventoryTest {
    @Test
    void deliveriesAddUp() {
        Product kettle = Product.builder("SKU-KETTLE").price(Money.ofCents(2499)).grams(1200).build();
        Inventory inventory = new Inventory();

        inventory.receive(kettle, 2);
        inventory.receive(kettle, 3);

        assertEquals(5, inventory.available(kettle));
    }
}
