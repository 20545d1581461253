//! Which methods of a test file its marker comment lists.

use std::collections::BTreeSet;

use mockless_java::syntax::{Kind, Node, Tree};

/// By name alone, so a generated test still counts as one after an edit to its body.
pub(super) fn generated(tree: &Tree) -> BTreeSet<String> {
    let names = tree.root().children_of(Kind::ClassDecl).flat_map(Node::members).map(Node::name);
    mockless_java::marker::generated_among(tree.text(), names).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(source: &str, expected: &[&str]) {
        assert_eq!(Vec::from_iter(generated(&Tree::parse(source.to_owned()).unwrap())), expected);
    }

    #[test]
    fn a_marker_inside_a_hand_written_class_claims_only_what_it_lists() {
        check("class T { void mine() {}\n // mocklesstester format 1.\n // ae0be0000000\n void ours() {} }", &["ours"]);
    }

    #[test]
    fn without_a_marker_nothing_is_generated() {
        check("/* ae0be0000000 */ class T { String s = \"mocklesstester format 1\"; void ours() {} }", &[]);
    }
}
