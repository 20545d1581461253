//! The two comments of a fake. The first says whether anybody has edited its members, the second what it stands in for.

use crate::authorship;
use crate::marker::Entry;
use crate::tokens::{self, TokenKind};

/// What a fake does, as its Javadoc says it.
pub const ANSWERS: &str = "answers as told, and remembers its calls";
pub const KEEPS_ROWS: &str = "keeps its rows in memory";
pub const KEEPS_ROWS_IN_ORDER: &str = "keeps its rows in memory, in the order in which they were saved";

/// `class` is the fake's source from its Javadoc on.
pub fn comment(class: &str, name: &str) -> String {
    with_hash(&hash(class, name))
}

pub fn javadoc(interface: &str, purpose: &str) -> String {
    format!("/** Stands in for {{@link {interface}}}. It {purpose}. */")
}

/// Whether it is a fake whose members are as we wrote them.
pub fn has_its_members(source: &str, name: &str) -> bool {
    stated_hash(source).is_some_and(|stated| stated == hash(source, name))
}

/// The source, with a seal that fits its members as they now stand.
pub fn resealed(source: &str, name: &str) -> String {
    stated_hash(source).map_or_else(|| source.to_owned(), |stated| source.replacen(stated, &hash(source, name), 1))
}

/// The simple name of the interface that a fake's Javadoc links to.
pub fn interface(source: &str) -> Option<&str> {
    stated_hash(source)?;
    let is_javadoc = |comment: &&str| tokens::prose(comment).take(4).eq(["Stands", "in", "for", "link"]);
    let link = link_in(comments(source).find(is_javadoc)?)?;
    link.rsplit(['.', ' ', '*']).next()
}

/// Whether it has just the words of one of the two comments, however a formatter has wrapped them.
pub(crate) fn is_stock_comment(comment: &str) -> bool {
    let javadocs = [ANSWERS, KEEPS_ROWS, KEEPS_ROWS_IN_ORDER].map(|it| link_in(comment).map(|link| javadoc(link, it)));
    let mut stock = javadocs.into_iter().flatten().chain(hash_in(comment).map(with_hash));
    stock.any(|text| tokens::prose(&text).eq(tokens::prose(comment)))
}

fn with_hash(hash: &str) -> String {
    format!("/* mocklesstester fake {hash}. Edit it freely: later runs use it as they find it. */")
}

fn stated_hash(source: &str) -> Option<&str> {
    source.contains("mocklesstester").then(|| comments(source).find_map(hash_in)).flatten()
}

fn hash_in(comment: &str) -> Option<&str> {
    let words: Vec<&str> = tokens::prose(comment).collect();
    words.windows(3).find(|three| three[..2] == ["mocklesstester", "fake"]).map(|three| three[2])
}

fn link_in(comment: &str) -> Option<&str> {
    Some(comment.split_once("{@link")?.1.split('}').next()?.trim())
}

fn comments(source: &str) -> impl Iterator<Item = &str> {
    tokens::all(source).into_iter().filter(|token| token.kind == TokenKind::Comment).map(|token| token.text)
}

fn hash(source: &str, name: &str) -> String {
    let members = authorship::hashes(source, name).concat();
    Entry::of_comments(name, &tokens::all(&format!("//{members}"))).unwrap_or(Entry { name: 0, code: 0 }).to_string()
}
