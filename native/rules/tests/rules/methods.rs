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
