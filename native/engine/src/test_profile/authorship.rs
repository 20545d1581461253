//! Which methods of a test file its marker comment lists. `docs/generated-tests.md` has the format.

use std::collections::BTreeSet;

use mockless_analysis::syntax::{Kind, Node, Tree};
use sha2::{Digest, Sha256};

const NAME_DIGITS: usize = 5;
const ENTRY_DIGITS: usize = 12;

/// By name alone, so a generated test still counts as one after an edit to its body.
pub(super) fn generated(tree: &Tree) -> BTreeSet<String> {
    let comments = tree.comments(0..tree.text().len() as u32);
    let words = comments.flat_map(|comment| comment.split(|next: char| !next.is_ascii_alphanumeric()));
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let Some(start) = words.windows(2).position(|pair| pair == ["mocklesstester", "format"]) else {
        return BTreeSet::new();
    };
    let entries = words[start..].iter().filter(|word| word.len() == ENTRY_DIGITS);
    let listed: BTreeSet<&str> = entries.map(|entry| &entry[..NAME_DIGITS]).collect();
    let names = tree.root().children_of(Kind::ClassDecl).flat_map(Node::members).map(Node::name);
    names.filter(|name| listed.contains(&hash(name)[..NAME_DIGITS])).map(str::to_owned).collect()
}

/// A character and its Unicode escape hash alike.
fn hash(name: &str) -> String {
    let ascii = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    let escaped: String = name.encode_utf16().map(ascii).collect();
    Sha256::digest(escaped).iter().map(|byte| format!("{byte:02x}")).collect()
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
