//! Each test is a few lines of a Java test, or a text, and what the rules say of it.

mod methods;
mod programs;
mod sources;
mod wording;

use std::fs;
use std::sync::LazyLock;

use mockless_index::fixtures::Fixture;
use mockless_model::{ClassName, Member};

const LIBRARY: [&str; 4] = [
    "package lib; public interface Clock {}",
    "package lib.internal; public class Ticker implements lib.Clock {}",
    "package lib; public class ParseException extends RuntimeException {}",
    "package lib; public class JsonNode { public String toString() { return \"node\"; } }",
];

/// The methods that share a line stand for Lombok's, which all have the line of their annotation.
const SHOP: [&str; 7] = [
    r#"package shop;
    import java.util.*;
    public class Cart implements Comparable<Cart> {
        private final String owner;
        private final List<String> items = new ArrayList<>();
        private int total;
        public Cart(String owner) { this.owner = owner; }
        public Cart(String owner, int total) { this(owner.trim()); this.total = total; }
        public String owner() { return owner; }
        public Integer total() { return total; }
        public List<String> items() { return items; }
        public String getMessage(String code) { return code.intern(); }
        public int limit() { return 10; }
        public int doubled() { return total * 2; }
        public String label() { return "Cart of " + owner; }
        public Cart withTotal(int total) { this.total = total; return this; }
        protected void setTotal(int total) { this.total = total; }
        public void clear() { total = 0; }
        public void add(String name, int price) {
            if (price < 0) throw new IllegalArgumentException(String.format("Price of %s is below %d", name, 0));
            items.add(name);
            total += price;
        }
        public void load(String json, Exception e) { throw new IllegalStateException("Cannot load the cart: " + e); }
        public void merge(Cart first, Cart second) { total = first.total + second.total; }
        public void use(lib.Clock clock) { total++; }
        public lib.JsonNode json() { total++; return new lib.JsonNode(); }
        public int compareTo(Cart other) { return total - other.total; }
        public int hashCode() { return total * 31; }
        public static int sum(int a, int b) { return a + b; }
        public static int weight(Class<?> type) { return type.getMethods().length; }
    }"#,
    "package shop; public record Money(int cents, String currency) {\n public String toString() { return cents + currency; } }",
    "package shop; import java.util.*; @interface Bean {} public class Wiring { final List<String> names;
        Wiring(List<String> names) { this.names = List.copyOf(names); }
        @Bean Cart cart(String owner) { return new Cart(owner, 3); } }",
    "package shop; public enum Size { SMALL, LARGE }",
    r#"package shop;
    public class Address { public boolean equals(Object o) { return o == this; } public int hashCode() { return zip * 59; } public String toString() { return "Address(zip=" + zip + ")"; }
        int zip;
        public Address() {}
    }"#,
    "package shop; public class Sale extends Cart { public Sale() { super(\"shop\"); } }",
    "package shop; public class Refused extends RuntimeException { public Refused(String why) { super(why); } }",
];

static PROJECT: LazyLock<(Fixture, Fixture)> = LazyLock::new(|| {
    let library = Fixture::compile(&LIBRARY);
    let shop = Fixture::builder().main(&SHOP).dependency(&library.class_dir).release(17).build();
    fs::write(shop.class_dir.join("messages.properties"), "# Errors\nstock=We can''t sell {0} of them\n").unwrap();
    (shop, library)
});

fn shop() -> &'static Fixture {
    &PROJECT.0
}

/// The first method of that name which the class declares or inherits.
fn method(class: &str, name: &str) -> Member {
    let (index, owner) = (&shop().index, ClassName::new(&format!("shop/{class}")));
    let lineage = std::iter::once(owner.clone()).chain(index.supertypes(&owner));
    let mut methods = lineage.flat_map(|class| index.class(&class).unwrap().methods.clone());
    methods.find(|method| &*method.name == name).unwrap().member_of(&owner)
}
