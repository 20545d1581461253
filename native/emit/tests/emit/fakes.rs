//! The files that stand in for interfaces which nothing implements.

use mockless_emit::{Places, render_fakes};
use mockless_model::ClassName;

use crate::support::{Junit, Project};

const SHOP: [&str; 4] = [
    "package shop; public class Item {
        private Long id; private final String name; private final int stock;
        public Item(String name, int stock) { this.name = name; this.stock = stock; }
        public Long getId() { return id; } public void setId(Long id) { this.id = id; }
        public String getName() { return name; } public int getStock() { return stock; } }",
    "package shop; import java.util.*; public interface Items {
        Item save(Item item); Optional<Item> findById(long id); long count();
        List<Item> findByStockLessThanOrderByNameDesc(int limit); }",
    "package shop; public interface Mailer { boolean send(String to, Item about) throws java.io.IOException; }",
    "package shop; public class Shop { boolean warn(Mailer mailer) throws Exception { return mailer.send(\"a\", null); } }",
];

const USE: &str = r#"package shop;
    import static org.junit.jupiter.api.Assertions.*;
    class ShopMocklessTest {
        @org.junit.jupiter.api.Test void bothWork() throws Exception {
            Items items = new FakeItems(new Item("a", 1), new Item("b", 2), new Item("c", 9));
            assertEquals(4L, items.save(new Item("d", 9)).getId());
            assertEquals("b", items.findById(2).get().getName());
            assertEquals("b", items.findByStockLessThanOrderByNameDesc(3).get(0).getName());
            assertEquals(4, items.count());
            assertEquals("d", ((FakeItems) items).getSaved().get(0).getName());

            FakeMailer mailer = new FakeMailer().sendReturns(true);
            assertTrue(new Shop().warn(mailer));
            assertEquals(java.util.List.of("send(a)"), mailer.getCalls());
            assertEquals(java.util.Collections.singletonList(null), mailer.getSendArguments());
            assertThrows(java.io.IOException.class, () -> new Shop().warn(mailer.sendThrows(new java.io.IOException())));
        }
    }"#;

#[test]
fn a_repository_keeps_rows_and_a_gateway_answers_as_told() {
    let project = Project::new(Junit::Jupiter, 11, "shop.Shop", &SHOP);
    let places = Places { package: "shop", shared_package: "shop" };
    let mut sources = Vec::new();
    for interface in ["shop.Items", "shop.Mailer"] {
        let fake = render_fakes(&project.fixture.index, &project.style, &ClassName::new(interface), places).remove(0);
        project.compile(fake.class.local(), &fake.source);
        sources.push(fake.source);
    }

    assert_eq!(project.run(USE), 1);
    insta::assert_snapshot!(sources.join("\n"));
}
