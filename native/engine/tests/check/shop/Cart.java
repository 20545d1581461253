package shop;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

public class Cart implements Comparable<Cart> {
    public static int discount;
    public static final List<String> SOLD = new ArrayList<>();

    private final String owner;
    private final Tariff tariff;
    private final List<String> items = new ArrayList<>();

    public Cart(String owner, Tariff tariff) {
        this.owner = owner;
        this.tariff = tariff;
    }

    public static void offer(int amount) {
        discount = amount;
    }

    public static void validate(String item) {
        if (item.isEmpty()) {
            throw new IllegalArgumentException("An item needs a name");
        }
    }

    public String getOwner() {
        return owner;
    }

    public void add(String item) {
        validate(item);
        items.add(item);
    }

    public void remove(String item) {
        items.remove(item);
    }

    public boolean holds(String item) {
        return items.contains(item);
    }

    public List<String> items() {
        return new ArrayList<>(items);
    }

    public Set<String> kinds() {
        Set<String> kinds = new HashSet<>();
        kinds.addAll(items);
        return kinds;
    }

    public int total() {
        return items.size() * tariff.price() - discount;
    }

    public int shipping(int grams) {
        if (grams > 1000) {
            return 9;
        }
        return 4;
    }

    public int quantity(String text) {
        return Integer.parseInt(text.trim());
    }

    public String label() {
        return owner.toUpperCase() + ":" + items.size();
    }

    public boolean isValidOn(LocalDate last) {
        return !LocalDate.now().isAfter(last);
    }

    public void sell() {
        SOLD.addAll(items);
    }

    @Override
    public int compareTo(Cart other) {
        return owner.compareTo(other.owner);
    }

    @Override
    public int hashCode() {
        return 31 * owner.length();
    }

    public java.util.stream.Stream<String> stream() {
        return items.stream();
    }
}
