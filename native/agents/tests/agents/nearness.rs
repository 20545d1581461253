//! Which class stands in for an abstract one, and which missing call is inserted.

use std::sync::LazyLock;

use mockless_agents::check::{Checker, Protocols};
use mockless_agents::repair::repair;
use mockless_analysis::{Knowledge, Sources};
use mockless_index::fixtures::Fixture;
use mockless_model::ClassName;

static SHOP: LazyLock<(Fixture, Knowledge, ClassName)> = LazyLock::new(|| {
    let fixture = Fixture::compile(&[
        "package a.api; public interface Store { int size(); }",
        "package a.api; public interface Codec<T> {}",
        "package a.api; public interface Port {}",
        "package a.admin; public class AdminStore implements a.api.Store { public int size() { return 0; } }",
        "package a.shop; public class Cached implements a.api.Store {
            public Cached(a.api.Store inner) {} public int size() { return 0; } }",
        "package a.shop; public class Shelf implements a.api.Store {
            public Shelf(a.api.Codec<String> codec, int slots) {} public int size() { return 0; } }",
        "package a.shop.disk; public class Disk implements a.api.Store { public int size() { return 0; } }",
        "package a.shop; public class IntCodec implements a.api.Codec<Integer> {}",
        "package a.text; public class TextCodec implements a.api.Codec<String> { public TextCodec(Table table) {} }",
        "package a.text; public class Table {
            private Table() {} public static Table of(byte[] bytes, java.util.Locale locale) { return new Table(); } }",
        "package a.shop; public class Till {
            private Object name;
            public void connect(a.api.Port port) { name = port; }
            public void name(String name) { this.name = name; }
            public void title(String title) { name = title; }
            public void ring() { if (name == null) throw new IllegalStateException(); } }",
        "package org.junit.jupiter.api; public @interface Test {}",
    ]);
    let sources = Sources { main_roots: vec![fixture.source_root.clone()], ..Sources::default() };
    let knowledge = Knowledge::new(fixture.index.clone(), sources);
    (fixture, knowledge, ClassName::new("a/shop/Till"))
});

fn checker(protocols: &Protocols) -> Checker<'_> {
    Checker { protocols: Some(protocols), ..Checker::of_names(&SHOP.1, &SHOP.2) }
}

fn test(statements: &str) -> String {
    let imports = "import a.api.*;\nimport org.junit.jupiter.api.Test;";
    format!("package a.shop;\n{imports}\nclass TillTest {{\n@Test void t() {{\n{statements}\n}}\n}}\n")
}

#[track_caller]
fn check_repaired(protocols: &Protocols, statements: &str, expected: &[&str]) {
    let source = repair(&checker(protocols), &test(statements)).unwrap().source;
    for part in expected {
        assert!(source.contains(part), "{source}");
    }
}

const CODEC: &str = "new TextCodec(Table.of(new byte[] {(byte) 1}, Locale.ROOT))";

#[test]
fn the_nearest_implementation_that_can_be_built_gets_real_arguments() {
    let protocols = Protocols::default();
    let imports = ["import a.text.TextCodec;", "import a.text.Table;", "import java.util.Locale;"];

    check_repaired(&protocols, "Store store = new Store();", &[&format!("store = new Shelf({CODEC}, 1);")]);
    check_repaired(&protocols, "Store store = new Store();", &imports);
    check_repaired(&protocols, "Store store = new Store(12);", &[&format!("store = new Shelf({CODEC}, 12);")]);
    check_repaired(&protocols, "Store store = new Store(new a.shop.disk.Disk());", &["store = new Cached(new a."]);
    check_repaired(&protocols, "Codec<String> codec = new Codec<String>();", &[&format!("codec = {CODEC};")]);
    for hopeless in ["Port port = new Port();", "Store store = new Store(true);"] {
        assert!(repair(&checker(&protocols), &test(hopeless)).is_none(), "{hopeless}");
    }
}

#[test]
fn the_fixer_is_told_the_implementations_by_nearness_and_how_to_build_them() {
    let findings = checker(&Protocols::default()).check(&test("Store store = new Store();"));

    let expected = format!(
        "Ways to get one: new Cached(Store); new Shelf(Codec<String>, int); new Disk(); new AdminStore(). \
         With its arguments built, the nearest first: new Shelf({CODEC}, 1) \
         (import a.text.Table, a.text.TextCodec, java.util.Locale); new Disk() (import a.shop.disk.Disk)."
    );
    assert_eq!(findings[0].remedy, expected);
}

#[test]
fn the_likeliest_call_that_can_be_built_is_inserted_and_the_fixer_is_told_the_odds() {
    let (protocols, early) = (Protocols::default(), "Till till = new Till();\ntill.ring();");
    let passes = |calls: &[&str]| protocols.learn_from_test(&SHOP.1, &SHOP.2, calls, true);
    check_repaired(&protocols, early, &["till.name(\"name\");\ntill.ring();"]);

    passes(&["title", "ring"]);
    passes(&["connect", "ring"]);
    passes(&["connect", "ring", "ring"]);

    check_repaired(&protocols, early, &["till.title(\"title\");\ntill.ring();"]);
    let expected = "First call on till, the likeliest first: connect(Port) (probability 0.59); \
                    or title(String) (probability 0.31); or name(String) (probability 0.10).";
    assert_eq!(checker(&protocols).check(&test(early))[0].remedy, expected);
    assert_eq!(checker(&protocols).call_order(""), ["Till: call connect or title before ring."]);
}
