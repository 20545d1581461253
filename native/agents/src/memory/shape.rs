//! Compares tests and errors while ignoring names, numbers and layout.

use std::collections::BTreeSet;

use mockless_java::frameworks::is_plain_test;
use mockless_java::syntax::{Kind, Node, Role, Tree};
use mockless_java::tokens;
use xxhash_rust::xxh3::xxh3_64;

/// A simple statement of a test. `shape` is a hash of it that ignores layout and the names of variables.
pub(super) struct Statement {
    pub lines: std::ops::RangeInclusive<u32>,
    pub text: String,
    pub shape: u64,
}

pub(super) fn of_test(source: &str) -> u64 {
    let tree = Tree::parse(source.to_owned()).ok();
    shape(source, &tree.as_ref().map(own_names).unwrap_or_default())
}

pub(super) fn statements(source: &str) -> Vec<Statement> {
    let Ok(tree) = Tree::parse(source.to_owned()) else { return Vec::new() };
    let names = own_names(&tree);
    let simple =
        tree.root().subtree().filter(|node| matches!(node.kind(), Kind::ExprStmt | Kind::LocalDecl | Kind::Return));
    simple.map(|it| Statement { lines: it.lines(), text: it.one_line(), shape: shape(it.text(), &names) }).collect()
}

/// The share of their words that two texts have in common.
pub(super) fn similarity(first: &str, second: &str) -> f64 {
    let words = |text| -> BTreeSet<&str> {
        tokens::names_in_text(text).filter(|word| word.starts_with(char::is_alphabetic)).collect()
    };
    let (first, second) = (words(first), words(second));
    first.intersection(&second).count() as f64 / first.union(&second).count().max(1) as f64
}

fn own_names(tree: &Tree) -> BTreeSet<&str> {
    let is_named = |node: &Node| matches!(node.kind(), Kind::Declarator | Kind::Resource) || is_plain_test(*node);
    tree.root().subtree().filter(is_named).filter_map(|node| node.child(Role::Name)).map(Node::text).collect()
}

/// A hash of the code in which each of the test's own names is replaced by its rank in order of appearance.
fn shape(code: &str, names: &BTreeSet<&str>) -> u64 {
    let (mut text, mut seen, mut previous) = (String::new(), Vec::new(), "");
    for token in tokens::texts(code) {
        if previous != "." && names.contains(token) {
            let rank = seen.iter().position(|name| *name == token).unwrap_or(seen.len());
            seen.push(token);
            text += &format!("#{rank}");
        } else {
            text += token;
        }
        text.push(' ');
        previous = token;
    }
    xxh3_64(text.as_bytes())
}
