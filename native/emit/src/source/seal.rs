//! The comment of a fake, which says whether anybody has edited it.

use super::marker::Entry;
use super::revision;

const START: &str = "/* mocklesstester fake";

/// `class` is the fake's source from its Javadoc on.
pub fn comment(class: &str, name: &str) -> String {
    format!("{START} {}. Edit it freely: later runs use it as they find it. */", hash(class, name))
}

pub fn is_unedited_fake(source: &str, name: &str) -> bool {
    let stated = source.split_once(START).and_then(|(_, rest)| rest.split_once('.'));
    stated.is_some_and(|(stated, _)| stated.trim() == hash(source, name))
}

fn hash(source: &str, name: &str) -> String {
    let members = revision::hashes(source, name).concat();
    Entry::of_comments(name, &format!("//{members}")).map_or_else(String::new, |entry| entry.to_string())
}
