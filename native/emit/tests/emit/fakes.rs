//! The files that stand in for interfaces which nothing implements.

use mockless_emit::{Framework, Places, Style, render_fakes};
use mockless_index::fixtures::Fixture;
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

#[test]
fn a_new_fake_compiles_against_the_superclass_that_an_earlier_release_wrote() {
    let main = [
        "package org.springframework.data.repository; public interface Repository<T, ID> { long count(); }",
        "package org.springframework.data.repository; public interface CrudRepository<T, ID> extends Repository<T, ID> {}",
        SHOP[0],
        "package shop; public interface Items extends org.springframework.data.repository.CrudRepository<Item, Long> {
            Item store(Item item); int deleteByName(String name); }",
    ];
    let base = |library: &str| {
        format!(
            "package shop; import java.util.*;
            public abstract class InMemory{library}<T, ID> implements org.springframework.data.repository.{library}<T, ID> {{
                protected final Map<ID, T> rows = new LinkedHashMap<>();
                protected abstract ID idFor(T row, long number);
                protected ID keep(T row) {{ ID id = idFor(row, rows.size() + 1); rows.put(id, row); return id; }}
                public long count() {{ return rows.size(); }} }}"
        )
    };
    let bases = [base("Repository"), base("CrudRepository")];
    let fixture = Fixture::builder().main(&main).test(&[&bases[0], &bases[1]]).build();
    let (style, places) = (Style::new(Framework::Jupiter, 11), Places { package: "shop", shared_package: "shop" });

    let fakes = render_fakes(&fixture.index, &style, &ClassName::new("shop.Items"), places);

    let [fake] = &fakes[..] else { panic!("the superclass was written again") };
    assert!(fake.source.contains("extends InMemory") && fake.source.contains("keep(item);"), "{}", fake.source);
    Fixture::builder().main(&main).test(&[&bases[0], &bases[1], &fake.source]).build();
}

#[test]
fn the_fake_of_a_class_overrides_what_the_project_calls() {
    let sources = [
        "package shop; public class Template<V> { public Template(Runnable connector) {}
            public <T> T fetch(String key, Class<T> type) { throw new IllegalStateException(); }
            public void send(V message) { throw new IllegalStateException(); }
            public void other() {} }",
        "package shop; public class Shop {
            void relay(Template<String> template) { template.send(template.fetch(\"a\", String.class)); } }",
    ];
    let test = r#"package shop;
        class ShopMocklessTest {
            @org.junit.jupiter.api.Test void works() {
                FakeTemplate<String> template = new FakeTemplate<String>(null).fetchReturns("b");
                new Shop().relay(template);
                org.junit.jupiter.api.Assertions.assertEquals(java.util.List.of("b"), template.getSendArguments());
            }
        }"#;
    let project = Project::new(Junit::Jupiter, 11, "shop.Shop", &sources);
    let places = Places { package: "shop", shared_package: "shop" };

    let fake = render_fakes(&project.fixture.index, &project.style, &ClassName::new("shop.Template"), places).remove(0);

    project.compile(fake.class.local(), &fake.source);
    assert_eq!(project.run(test), 1);
    assert!(!fake.source.contains("other()"));
}
