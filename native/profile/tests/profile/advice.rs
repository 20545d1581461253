use mockless_analysis::{Knowledge, Sources};
use mockless_index::fixtures::Fixture;
use mockless_profile::{Project, profile};
use serde_json::json;

use crate::shop::{self, JUPITER, assert_fields};

#[test]
fn a_test_asserts_nothing_unless_a_helper_or_its_own_teardown_does() {
    let source = "abstract class Base { @AfterEach void tidy() { assertTrue(clean); }
            @Test void inherited() {} }
        class T extends Base { @Test void prints() { System.out.println(new Cart()); }
            @Test void delegates() { assertSound(); } void assertSound() { throw new IllegalStateException(); }
            @Disabled @Test void later() {} }
        class U extends Base {}
        class V { @AfterEach void check() { assertTrue(sound); } @Test void runs() {} }";
    let expected =
        json!([{"test": "shop.T#prints", "place": "0.java:3"}, {"test": "shop.T#inherited", "place": "0.java:2"}]);
    assert_eq!(shop::json(&[&format!("{JUPITER} {source}")])["assertNothing"], expected);
}

const MAIN: [&str; 9] = [
    "package shop; public class Cart { public Cart(int size, Prices prices) {}
         public java.util.List<String> names() { return null; } }",
    "package shop; public interface Prices { int of(String item); }",
    "package shop; public class FixedPrices implements Prices { public int of(String item) { return 1; } }",
    "package shop; public class Item { private Item() {} public static Item named(String name) { return null; } }",
    "package shop; public interface Gateway { void charge(); }",
    "package shop; public class Retrying implements Gateway { public Retrying(Gateway inner) {} public void charge() {} }",
    "package shop; public class Checkout { public Checkout(Gateway gateway) {} }",
    "package shop; public class Till { public Receipt print(String id) { return new Receipt(); }
         public static class Receipt { private Receipt() {} public int total() { return 0; } } }",
    "package shop; public record Point(int x) {}",
];

/// Mockito and JUnit are not on this classpath, so their part is read from source alone.
#[test]
fn with_an_index_types_are_exact_and_mocks_get_a_way_to_the_real_thing() {
    let fixture = Fixture::builder().main(&MAIN).release(17).build();
    let sources = Sources {
        main_roots: vec![fixture.source_root.clone()],
        base_dir: fixture.source_root.clone(),
        ..Sources::default()
    };
    let knowledge = Knowledge::new(fixture.index.clone(), sources);
    let test = format!(
        "{JUPITER} import static org.mockito.Mockito.*; class T {{
            @Test void types() {{ var cart = new Cart(1, null); assertEquals(0, cart.names().size()); }}
            @Test void mocks() {{
                mock(Cart.class); mock(Item.class); mock(Prices.class); mock(Till.Receipt.class); mock(Runnable.class);
                mock(Gateway.class); mock(Checkout.class); spy(new Point(1)); mock(java.io.Writer.class);
                mock(Prices.class);
            }}
        }}"
    );
    let project = Project {
        tests: shop::sources(&[&test]),
        main: Vec::new(),
        knowledge: Some(&knowledge),
        generated: &shop::generated,
    };
    let found = json!(profile(project));

    assert_fields(&found["classes"][0]["tests"][0], json!({"applicationCalls": 1, "libraryCalls": 1, "scope": "unit"}));
    let expected = json!([
        {"class": "shop.Prices", "way": "implementation", "how": "new FixedPrices()", "places": ["0.java:4", "0.java:6"]},
        {"class": "java.io.Writer", "way": "implementation", "how": "new StringWriter()"},
        {"class": "java.lang.Runnable", "way": "lambda"},
        {"class": "shop.Cart", "way": "constructor", "how": "new Cart(int, new FixedPrices())"},
        {"class": "shop.Item", "way": "factory", "how": "Item.named(String)"},
        {"class": "shop.Till$Receipt", "way": "usage", "how": "shop/Till.java:1"},
    ]);
    assert_fields(&found["replaceableMocks"], expected);
}
