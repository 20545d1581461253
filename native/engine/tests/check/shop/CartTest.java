package shop;

import static org.junit.jupiter.api.Assertions.*;

import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.*;

/** Sound tests, many of which look like poor ones. */
class CartTest extends CartBase {
    @Test
    void addKeepsTheOrder() {
        cart.add("tea");
        cart.add("jam");
        assertEquals(List.of("tea", "jam"), cart.items());
    }

    @Test
    void heavyParcelsCostMore() {
        assertEquals(9, cart.shipping(1001));
    }

    @Test
    void shippingAtTheLimit() {
        assertEquals(4, cart.shipping(1000));
    }

    @Test
    void shippingOfALetter() {
        assertEquals(4, cart.shipping(20));
    }

    @Test
    void getOwner() {
        assertEquals("bob", cart.getOwner());
    }

    @Test
    void holdsIsFalseForAnotherItem() {
        cart.add("tea");
        assertFalse(cart.holds("jam"));
    }

    @Test
    void removeOfAnAbsentItem() {
        cart.add("tea");
        cart.remove("jam");
        assertEquals(Set.of("tea"), cart.kinds());
    }

    @Test
    void validatesAName() {
        Cart.validate("tea");
    }

    @Test
    void addDoesNotThrow() {
        cart.add("tea");
    }

    @Test
    void emptyNameInTheOldWay() {
        try {
            cart.add("");
            fail();
        } catch (IllegalArgumentException e) {
            assertEquals("An item needs a name", e.getMessage());
        }
    }

    @Test
    void pastDateIsOver() {
        assertFalse(cart.isValidOn(LocalDate.of(2001, 2, 3)));
    }

    @Test
    void hashCodeOfEqualCarts() {
        assertEquals(new Cart("bob", new Tariff(1)).hashCode(), cart.hashCode());
    }

    @Test
    void offerLowersTheTotal() {
        cart.add("tea");
        Cart.offer(2);
        try {
            assertEquals(3, cart.total());
        } finally {
            Cart.offer(0);
        }
    }

    @RepeatedTest(2)
    void totalAfterAQuery() {
        cart.add("tea");
        int before = cart.total();
        cart.holds("tea");
        assertEquals(before, cart.total());
    }

    @Nested
    class WhenFilled {
        @Test
        void quantityIsRead() {
            assertEquals(12, cart.quantity(" 12 "));
        }
    }
}

abstract class CartBase {
    Cart cart;

    @BeforeEach
    void makeCart() {
        cart = new Cart("bob", new Tariff(5));
    }

    @Test
    void totalOfTwoItems() {
        cart.add("tea");
        cart.add("jam");
        assertEquals(10, cart.total());
    }
}
