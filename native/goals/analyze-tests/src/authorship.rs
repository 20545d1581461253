//! Tells a test file's generated methods from its hand-written ones, by the [`Record`] of what was generated into it.

use std::collections::BTreeSet;

use mockless_java::syntax::{Kind, Node, Tree};
use mockless_java::{MemberHash, Record};

/// Returns the names of the generated members. It compares only names, so a test with an edited body still counts.
pub(super) fn generated(tree: &Tree, record: &Record) -> BTreeSet<String> {
    let names = tree.root().children_of(Kind::ClassDecl).flat_map(Node::members).map(Node::name);
    let is_listed = |name: &&str| record.members.iter().any(|it| it.hash.name == MemberHash::hash_of_name(name));
    names.filter(is_listed).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(source: &str, expected: &[&str]) {
        assert_eq!(
            Vec::from_iter(generated(&Tree::parse(source.to_owned()).unwrap(), &Record::read(None, source).unwrap())),
            expected
        );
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
