use std::sync::LazyLock;

use mockless_index::fixtures::Fixture;
use mockless_model::SkipCode;
use serde_json::json;

use super::*;

static FIXTURE: LazyLock<Fixture> = LazyLock::new(|| {
    Fixture::compile(&[
        "package shop; public class Cart {
             int total(int n) { return n > 9 ? 1 : n > 5 ? 2 : n > 2 ? 3 : 4; }
             int tax(int n) { return n / 5; }
             static class Line { int price(int n) { return 2 * n; } } }",
        "package shop; public class Price { static int round(int n) { return n < 0 ? 0 : n; } }",
        "package shop.io; public class Printer { String print(int n) { return Integer.toString(n); } }",
        "package data; public class Bean {
             private int size;
             Bean(int size) { this.size = size; }
             int getSize() { return size; }
             void setSize(int size) { this.size = size; } }",
        "package data; public enum Colour { RED, GREEN }",
        "package data; public interface Port { void open(); }",
        "package data; public @interface Generated {}",
        "package data; @Generated public class Stub { int twice(int n) { return 2 * n; } }",
    ])
});

#[test]
fn by_default_every_class_with_logic_is_a_target_and_the_most_complex_is_first() {
    check(&[], &[], &["Cart", "Price", "Printer"]);
}

#[test]
fn the_other_classes_are_passed_over_with_a_code() {
    let selection = selection(&[], &[]).unwrap();

    let codes: Vec<_> = selection.passed_over.iter().map(|(class, skip)| (class.local(), skip.code)).collect();

    let bare = SkipCode::BareAccessors;
    assert_eq!(
        codes,
        [
            ("Bean", bare),
            ("Colour", bare),
            ("Generated", SkipCode::NoCode),
            ("Port", SkipCode::NoCode),
            ("Stub", SkipCode::Generated)
        ]
    );
}

#[test]
fn a_name_brings_back_a_bare_or_generated_class_and_a_glob_does_not() {
    check(&["Bean"], &[], &["Bean"]);
    check(&["data.Stub"], &[], &["Stub"]);
    check(&["data.*"], &[], &[]);
}

#[test]
fn globs_match_simple_or_full_names() {
    check(&["Pri*"], &[], &["Price", "Printer"]);
    check(&["shop.io.**"], &[], &["Printer"]);
    check(&["shop.*"], &[], &["Cart", "Price", "Printer"]);
    check(&[" C?rt "], &[], &["Cart"]);
}

#[test]
fn a_nested_class_selects_the_class_around_it() {
    for name in ["Line", "Cart.Line", "shop.Cart$Line"] {
        check(&[name], &[], &["Cart"]);
    }
}

#[test]
fn methods_are_selected_by_name_or_glob_and_a_constructor_by_its_class() {
    check(&["Cart#total(int)"], &[], &["Cart #total"]);
    check(&["Cart#t*"], &[], &["Cart #total #tax"]);
    check(&["Cart#Cart"], &[], &["Cart #<init>"]);
}

#[test]
fn a_whole_class_wins_over_one_of_its_methods() {
    check(&["Cart#tax", "Cart"], &[], &["Cart"]);
}

#[test]
fn exclude_takes_out_classes_or_methods_and_may_match_nothing() {
    check(&[], &["shop.io.*", "Cart#tax", "Absent"], &["Cart -tax", "Price"]);
    check(&["Cart"], &["Cart"], &[]);
}

#[test]
fn a_selector_that_matches_nothing_is_answered_with_near_matches() {
    check_refused("Crat", "\"Crat\" in {option:classes} matches nothing in this module. Did you mean shop.Cart, ");
    check_refused("store.Printer", "Did you mean shop.io.Printer, ");
    check_refused("Cart#totl", "Did you mean shop.Cart#total, shop.Cart#tax?");
}

#[test]
fn a_broken_glob_is_refused_with_examples() {
    check_refused("Cart[", "Write Foo, com.acme.* or Foo#bar.");
}

/// A target is written with `#` before each selected method and `-` before each excluded one.
#[track_caller]
fn check(classes: &[&str], exclude: &[&str], expected: &[&str]) {
    let describe = |target: &Target| {
        let only = target.only_methods.iter().map(|method| format!(" #{method}"));
        let except = target.except_methods.iter().map(|method| format!(" -{method}"));
        target.class.local().to_owned() + &only.chain(except).collect::<String>()
    };
    assert_eq!(selection(classes, exclude).unwrap().targets.iter().map(describe).collect::<Vec<_>>(), expected);
}

#[track_caller]
fn check_refused(selector: &str, part: &str) {
    let message = selection(&["Price", selector], &[]).err().expect("it was accepted").to_string();
    assert!(message.contains(part), "{message}");
}

fn selection(classes: &[&str], exclude: &[&str]) -> Result<Selection, EngineError> {
    let project = json!({
        "name": "", "baseDir": "", "encoding": "UTF-8", "release": 11, "javaHome": "", "framework": "jupiter",
        "sourceRoots": [], "testSourceRoots": [], "generatedSourceRoots": [], "dependencySources": [],
        "classDirs": [], "testClassDirs": [], "testCompileClasspath": [], "testRuntimeClasspath": [],
        "runnerClasspath": [], "compilerArgs": [],
        "testJvm": { "args": [], "systemProperties": {}, "environment": {}, "workingDir": "" },
    });
    let strings = |texts: &[&str]| texts.iter().map(|text| (*text).to_owned()).collect();
    let selectors = Selectors { classes: strings(classes), exclude: strings(exclude), ..Selectors::default() };
    select(&selectors, &serde_json::from_value(project).unwrap(), &Checkout::default(), &FIXTURE.index)
}
