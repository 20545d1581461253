use mockless_model::Member;
use mockless_rules::{Trivial, is_pure, triviality};

use crate::{method, shop};

#[track_caller]
fn check(class: &str, names: &str, expected: Option<Trivial>) {
    for name in names.split(' ') {
        assert_eq!(triviality(&shop().index, &method(class, name)), expected, "{class}.{name}");
    }
}

#[test]
fn a_method_that_only_reads_or_stores_is_trivial() {
    check("Cart", "owner total items", Some(Trivial::Getter));
    check("Sale", "owner", Some(Trivial::Getter));
    check("Money", "cents", Some(Trivial::Getter));
    check("Cart", "setTotal withTotal", Some(Trivial::Setter));
    check("Wiring", "cart", Some(Trivial::Constructor));
    check("Cart", "limit", Some(Trivial::Constant));
    for class in ["Cart", "Sale", "Money", "Refused", "Wiring"] {
        check(class, "<init>", Some(Trivial::Constructor));
    }
}

#[test]
fn arithmetic_a_concatenation_a_call_or_a_reset_is_logic() {
    check("Cart", "doubled label add clear hashCode compareTo sum", None);
    check("Money", "toString", None);
    let trimming = Member { descriptor: "(Ljava/lang/String;I)V".into(), ..method("Cart", "<init>") };
    assert_eq!(triviality(&shop().index, &trimming), None);
}

#[test]
fn what_javac_or_lombok_wrote_is_generated() {
    check("Money", "equals hashCode", Some(Trivial::Generated));
    check("Size", "values valueOf", Some(Trivial::Generated));
    check("Address", "equals hashCode toString", Some(Trivial::Generated));
}

#[test]
fn a_method_is_pure_if_neither_it_nor_what_it_calls_writes() {
    let pure = ["doubled", "label", "clear", "add", "json"].map(|name| is_pure(&shop().index, &method("Cart", name)));

    assert_eq!(pure, [true, true, false, false, false]);
}

#[test]
fn an_enhanced_entity_is_seen_as_its_source_has_it() {
    let tracker =
        "package org.hibernate.engine.spi; public interface Tracked { default Object asTracked() { return this; } }";
    let note = "package p; public class Note implements org.hibernate.engine.spi.Tracked {
        private String title;
        public String getTitle() { return $$_hibernate_read_title(); }
        public void setTitle(String title) { $$_hibernate_write_title(title); }
        public String $$_hibernate_read_title() { return title == null ? null : title; }
        public void $$_hibernate_write_title(String title) { if (this.title != title) this.title = title; } }";
    let fixture = mockless_index::fixtures::Fixture::compile(&[tracker, note]);
    let class = fixture.index.class(&mockless_model::ClassName::new("p/Note")).unwrap();

    let kinds: Vec<_> =
        class.methods[1..].iter().map(|it| triviality(&fixture.index, &it.member_of(&class.name))).collect();
    let mut callable = fixture.index.methods(&class.generic_type());
    callable.retain(|it| !it.declarer.is("java/lang/Object"));

    assert_eq!(kinds, [Trivial::Getter, Trivial::Setter, Trivial::Generated, Trivial::Generated].map(Some));
    assert_eq!(callable.iter().map(|it| &*it.info.name).collect::<Vec<_>>(), ["getTitle", "setTitle"]);
}
