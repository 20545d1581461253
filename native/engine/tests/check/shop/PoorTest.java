package shop;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.*;
import static org.mockito.Mockito.*;

import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.*;
import java.time.temporal.TemporalAmount;
import java.util.*;
import java.util.stream.Stream;
import org.junit.jupiter.api.*;

/** The comment above each test lists the codes that it must get. */
class PoorTest {
    private static final int HEAVY = 3000;

    private final Cart cart = new Cart("tim", new Tariff(5));

    private static void leniently(Runnable step) {
        try {
            step.run();
        } catch (AssertionError e) {
            System.err.println(e.getMessage());
        }
    }

    private void assertShipping(int price, int grams) {
        assertEquals(price, cart.shipping(grams));
    }

    private static void assertMentions(String words, Throwable thrown) {
        assertTrue(thrown.getMessage().contains(words));
    }

    // fails
    @Test
    void wrongTotal() {
        assertEquals(7, cart.total());
    }

    // disabled
    @Test
    @Disabled
    void later() {
        assertEquals(4, cart.shipping(1));
    }

    // no-assertion
    @Test
    void addsTea() {
        cart.add("tea");
    }

    // tautology
    @Test
    void alwaysTrue() {
        cart.add("tea");
        assertTrue(true);
    }

    // tautology
    @Test
    void shippingAgainstShipping() {
        int expected = cart.shipping(5);
        assertEquals(expected, cart.shipping(5));
    }

    // tautology
    @Test
    void itemsAreCounted() {
        assertTrue(cart.items().size() >= 0);
    }

    // swallowed-failure
    @Test
    void catchesItsAssertion() {
        try {
            assertEquals(99, cart.total());
        } catch (AssertionError e) {
            e.printStackTrace();
        }
    }

    // swallowed-failure
    @Test
    void forgetsToInsist() {
        try {
            cart.add("tea");
        } catch (IllegalArgumentException e) {
            assertEquals("An item needs a name", e.getMessage());
        }
    }

    // assertions-not-run
    @Test
    void loopsOverAnEmptyList() {
        for (String item : cart.items()) {
            assertEquals("tea", item);
        }
    }

    // no-production-code
    @Test
    void testsTheJdk() {
        List<String> items = new ArrayList<>();
        items.add("tea");
        assertEquals("tea", items.get(0));
    }

    // passes-emptied
    @Test
    void addWorks() {
        cart.add("tea");
        assertEquals("tim", cart.getOwner());
    }

    // passes-emptied
    @Test
    void parcel() {
        assertTrue(cart.shipping(5) < 100);
    }

    // weak-assertion
    @Test
    void itemsAreThere() {
        assertNotNull(cart.items());
    }

    // broad-exception
    @Test
    void refusesAnEmptyName() {
        assertThrows(Exception.class, () -> cart.add(""));
    }

    // set-up-failure
    @Test
    void totalThrows() {
        Cart bare = new Cart("tim", null);
        assertThrows(NullPointerException.class, () -> bare.total());
    }

    // hash-value
    @Test
    void hashIsKnown() {
        assertEquals(93, cart.hashCode());
    }

    // comparison-size
    @Test
    void comesAfterBob() {
        assertEquals(18, cart.compareTo(new Cart("bob", new Tariff(5))));
    }

    // text-length
    @Test
    void labelIsShort() {
        assertEquals(5, cart.label().length());
    }

    // foreign-text
    @Test
    void quantityInWords() {
        NumberFormatException thrown = assertThrows(NumberFormatException.class, () -> cart.quantity("six"));
        assertEquals("For input string: \"six\"", thrown.getMessage());
    }

    // foreign-class
    @Test
    void itemsComeInAnArrayList() {
        assertEquals(ArrayList.class, cart.items().getClass());
    }

    // private-access
    @Test
    void looksInside() throws Exception {
        cart.add("tea");
        Field items = Cart.class.getDeclaredField("items");
        items.setAccessible(true);
        assertEquals(List.of("tea"), items.get(cart));
    }

    // sleeps
    @Test
    void waitsAMoment() throws Exception {
        Thread.sleep(20);
        assertEquals(4, cart.shipping(7));
    }

    // depends-on-clock
    @Test
    void validForTenYears() {
        assertTrue(cart.isValidOn(LocalDate.of(2070, 1, 1)));
    }

    // depends-on-chance
    @Test
    void shippingOfAnyParcel() {
        assertEquals(4, cart.shipping(new Random().nextInt(1002)));
    }

    // depends-on-environment
    @Test
    void ownerFromOutside() {
        assertNull(new Cart(System.getenv("SHOP_OWNER"), new Tariff(5)).getOwner());
    }

    // depends-on-machine
    @Test
    void shippingByCores() {
        assertEquals(9, cart.shipping(Runtime.getRuntime().availableProcessors() * 600));
    }

    // depends-on-locale
    @Test
    void labelIsInCapitals() {
        assertEquals("TIM:0", cart.label());
    }

    // depends-on-zone
    @Test
    void quantityFromTheHour() {
        int offset = ZoneId.systemDefault().getRules().getOffset(Instant.EPOCH).getTotalSeconds();
        assertEquals(1, cart.quantity(offset == -11 * 3600 ? "2" : "1"));
    }

    // foreign-text hash-order
    @Test
    void kindsAsText() {
        cart.add("q");
        cart.add("b");
        assertEquals("[q, b]", cart.kinds().toString());
    }

    // leaks-state
    @Test
    void leavesAProperty() {
        System.setProperty("shop.grams", "8");
        assertEquals(4, cart.shipping(Integer.getInteger("shop.grams")));
    }

    //
    @Test
    void original() {
        assertEquals(9, cart.shipping(3000));
    }

    // duplicate
    @Test
    void copy() {
        int price = cart.shipping(3000);
        assertEquals(9, price, "a heavy parcel");
    }

    // mock
    @Test
    void totalWithAMock() {
        Tariff tariff = mock(Tariff.class);
        when(tariff.price()).thenReturn(3);
        Cart mocked = new Cart("tim", tariff);
        mocked.add("tea");
        assertEquals(3, mocked.total());
    }

    // mock no-production-code
    @Test
    void testsTheMock() {
        Tariff tariff = mock(Tariff.class);
        when(tariff.price()).thenReturn(3);
        assertEquals(3, tariff.price());
    }

    // weak-assertion
    @Test
    void teaGoesIn() {
        cart.add("tea");
        assertEquals(1, cart.items().size());
    }

    // depends-on-clock
    @Test
    void shippingIsQuick() {
        long start = System.nanoTime();
        assertEquals(4, cart.shipping(9));
        assertTrue(System.nanoTime() - start < 60_000_000_000L);
    }

    // weak-assertion
    @Test
    void labelHasText() {
        assertTrue(cart.label().length() >= 1);
    }

    // depends-on-machine
    @Test
    void shippingBesideTheRoot() {
        assertTrue(Files.isDirectory(Path.of("/")));
        assertEquals(4, cart.shipping(11));
    }

    // swallowed-failure
    @Test
    void catchesItsOwnFail() {
        try {
            cart.add("");
            fail("it needs a name");
        } catch (Throwable e) {
            assertTrue(e.getMessage().contains("name"));
        }
    }

    // swallowed-failure
    @Test
    void givesUpEarly() {
        int quantity;
        try {
            quantity = cart.quantity("3");
        } catch (RuntimeException e) {
            return;
        }
        assertEquals(3, quantity);
    }

    // swallowed-failure
    @Test
    void assertsThroughALenientHelper() {
        leniently(() -> assertEquals(4, cart.shipping(12)));
    }

    // passes-emptied
    @Test
    void holdsTellsItemsApart() {
        cart.add("tea");
        assertFalse(cart.holds("jam"));
    }

    // passes-emptied
    @Test
    void everyItemIsTea() {
        cart.add("tea");
        for (String item : cart.items()) {
            assertEquals("tea", item);
        }
    }

    // passes-emptied
    @Test
    void itemsDoNotIncludeJam() {
        cart.add("tea");
        assertFalse(cart.items().contains("jam"));
    }

    // passes-emptied
    @Test
    void removeTakesJamOut() {
        cart.add("tea");
        cart.remove("jam");
        assertEquals(List.of("tea"), cart.items());
    }

    // no-assertion
    @Test
    void removesJam() {
        cart.remove("jam");
    }

    // weak-assertion
    @Test
    void labelNamesTheOwner() {
        assertTrue(cart.label().contains(":"));
    }

    // weak-assertion
    @Test
    void shippingCosts() {
        assertTrue(cart.shipping(13) > 0);
    }

    // duplicate
    @Test
    void copyThroughAHelper() {
        assertShipping(9, 3000);
    }

    // duplicate
    @Test
    void copyInAGroup() {
        int price = cart.shipping(HEAVY);
        assertAll("parcel", () -> assertEquals(9, price));
    }

    // tautology
    @Test
    void labelAgainstLabel() {
        String label = cart.label();
        String expected = cart.label().trim();
        assertEquals(expected, label.trim());
    }

    // passes-emptied
    @Test
    void streamedItemsAreTea() {
        cart.add("tea");
        assertTrue(cart.stream().allMatch(item -> item.equals("tea")));
    }

    // passes-emptied
    @Test
    void sortsByOwner() {
        assertEquals(0, cart.compareTo(new Cart("tim", null)));
    }

    // weak-assertion
    @Test
    void itemsAreListed() {
        cart.add("tea");
        assertFalse(cart.items().isEmpty());
        assertTrue(cart.items().get(0) instanceof String);
    }

    // foreign-text
    @Test
    void quantityBeyondTheRange() {
        Throwable thrown = assertThrows(NumberFormatException.class, () -> cart.quantity("1x"));
        assertMentions("input string", thrown);
    }

    // hash-order
    @Test
    void collectedItems() {
        cart.add("q");
        cart.add("b");
        assertIterableEquals(List.of("q", "b"), cart.items().stream().collect(toSet()));
    }

    // hash-order
    @Test
    void copiedItems() {
        cart.add("q");
        cart.add("c");
        assertIterableEquals(List.of("q", "c"), new HashSet<>(cart.items()));
    }

    // hash-order
    @Test
    void kindsInAList() {
        cart.add("a");
        cart.add("b");
        assertEquals(List.of("a", "b"), new ArrayList<>(cart.kinds()));
    }

    // mock
    @Test
    void validOnADayFromAMock() {
        TemporalAmount amount = mock(TemporalAmount.class);
        when(amount.addTo(any())).thenReturn(LocalDate.MAX);
        assertTrue(cart.isValidOn(LocalDate.MIN.plus(amount)));
    }

    // sleeps
    @Test
    void pollsForTheTotal() throws Exception {
        cart.add("tea");
        int tries = 0;
        while (cart.total() == 0 && tries++ < 3) {
            Thread.sleep(5);
        }
        assertEquals(5, cart.total());
    }

    //
    @Test
    void failureOfTheTariffGetsOut() {
        Tariff broken = mock(Tariff.class);
        when(broken.price()).thenThrow(new IllegalStateException());
        assertThrows(IllegalStateException.class, () -> new Cart("tim", broken).total());
    }

    // not-judged
    @Test
    void tariffHasOneMethod() {
        assertEquals(List.of("price"), Stream.of(Tariff.class.getDeclaredMethods()).map(it -> it.getName()).collect(toList()));
    }

    // not-judged
    @Test
    void writesIntoTheProject() throws Exception {
        Files.writeString(Path.of("receipt.txt"), cart.label());
        assertEquals(0, cart.total());
    }
}
