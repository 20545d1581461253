package shop;

import java.util.List;
import org.springframework.beans.factory.annotation.*;
import org.springframework.context.annotation.*;

public class Checkout {
    @Autowired private Stock stock;
    @Autowired private Items items;
    @Autowired private Announcer announcer;
    @Autowired @Qualifier("reduced") private Tax tax;
    @Autowired private Fee fee;
    @Autowired private Limits limits;
    @Autowired private java.time.Clock clock;
    @Autowired private Audit unused;
    @Value("${shop.greeting}") private String greeting;
    @Value("${shop.api-key}") private String apiKey;

    public String buy(long id) {
        Item item = items.selectById(id);
        if (item == null) {
            return "unknown";
        }
        if (!stock.has(id) || item.getPrice() > limits.getMostPrice()) {
            return "refused";
        }
        announcer.sold(item.getName(), apiKey.length());
        return greeting + " " + (item.getPrice() + tax.percent() + fee.cents()) + " at " + clock.instant();
    }

    public static class Item {
        private String name;
        private Integer price;
        public String getName() { return name; }
        public void setName(String name) { this.name = name; }
        public Integer getPrice() { return price; }
        public void setPrice(Integer price) { this.price = price; }
    }

    public interface Items { Item selectById(long id); List<Item> selectAll(); }

    public interface Audit { void note(String text); }

    public interface Announcer { void sold(String name, int count); }

    public interface Tax { int percent(); }

    public interface Fee { int cents(); }

    @Component public static class Stock {
        @Autowired private Items items;
        public boolean has(long id) { return items.selectById(id) != null; }
    }

    /** The guard stops it, because it starts a process. */
    @Component public static class ShellAnnouncer implements Announcer {
        public void sold(String name, int count) {
            try {
                new ProcessBuilder("true").start();
            } catch (java.io.IOException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    @Component @Primary public static class FullTax implements Tax { public int percent() { return 20; } }

    @Component("reduced") public static class LowTax implements Tax { public int percent() { return 5; } }

    @Component public static class Fees {
        @Bean public Fee oldFee() { return () -> 1; }
        @Bean @Primary public Fee newFee(@Value("${shop.fee:30}") int cents) { return () -> cents; }
    }

    @ConfigurationProperties("shop.limits") public static class Limits {
        private int mostPrice;
        public int getMostPrice() { return mostPrice; }
        public void setMostPrice(int mostPrice) { this.mostPrice = mostPrice; }
    }
}
