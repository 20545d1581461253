//! The project whose tests are profiled here. Each case brings its tests, and writes out what it expects of the JSON.

use std::collections::BTreeSet;

use mockless_profile::{Profile, Project, Source, profile};
use serde_json::Value;

const CLASSES: [&str; 6] = ["Cart", "Item", "Prices", "Checkout", "Receipt", "Gateway"];
pub const JUPITER: &str = "import org.junit.jupiter.api.*; import static org.junit.jupiter.api.Assertions.*;";
pub const JUNIT4: &str = "import org.junit.*; import static org.junit.Assert.*;";
pub const ASSERTJ: &str = "import static org.assertj.core.api.Assertions.*;";
pub const MOCKITO: &str = "import org.mockito.*; import static org.mockito.Mockito.*;";

/// Files of the package `shop`, named `0.java` and so on. A method whose name starts with `generated` is ours.
pub fn of_files(files: &[&str]) -> Profile {
    let main = CLASSES.iter().map(|class| Source { path: format!("{class}.java"), text: "package shop;".to_owned() });
    profile(Project { tests: sources(files), main: main.collect(), knowledge: None, generated: &generated })
}

pub fn sources(files: &[&str]) -> Vec<Source> {
    let source = |(number, text)| Source { path: format!("{number}.java"), text: format!("package shop; {text}") };
    files.iter().enumerate().map(source).collect()
}

pub fn generated(_path: &str, tree: &mockless_java::syntax::Tree) -> BTreeSet<String> {
    let words = mockless_java::tokens::words(tree.text()).into_iter();
    words.filter(|word| word.starts_with("generated")).map(str::to_owned).collect()
}

pub fn json(files: &[&str]) -> Value {
    serde_json::to_value(of_files(files)).unwrap()
}

/// Of the first test among these members of a Jupiter class.
#[track_caller]
pub fn check(imports: &str, members: &str, expected: Value) {
    assert_fields(
        &json(&[&format!("{JUPITER} {imports} class T {{ {members} }}")])["classes"][0]["tests"][0],
        expected,
    );
}

#[track_caller]
pub fn check_body(imports: &str, body: &str, expected: Value) {
    check(imports, &format!("@Test void t() {{ {body} }}"), expected);
}

/// Compares only the fields that `expected` names, in the items of a list too.
#[track_caller]
pub fn assert_fields(actual: &Value, expected: Value) {
    assert_eq!(only(actual, &expected, true), expected, "in {actual}");
}

/// An object that is the value of a field is a tally, and is compared in full.
fn only(actual: &Value, expected: &Value, is_record: bool) -> Value {
    match (actual, expected) {
        (Value::Object(_), Value::Object(fields)) if is_record => {
            fields.iter().map(|(key, value)| (key.clone(), only(&actual[key], value, false))).collect()
        }
        (Value::Array(items), Value::Array(_)) => {
            items.iter().enumerate().map(|(at, item)| only(item, &expected[at], true)).collect()
        }
        _ => actual.clone(),
    }
}
