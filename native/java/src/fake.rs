//! The Javadoc of a fake, which says what the fake stands in for.

use crate::tokens::{self, TokenKind};

/// What a fake does, as its Javadoc says it.
pub const ANSWERS: &str = "answers as told, and remembers its calls";
pub const KEEPS_ROWS: &str = "keeps its rows in memory";
pub const KEEPS_ROWS_IN_ORDER: &str = "keeps its rows in memory, in the order in which they were saved";

pub fn javadoc(interface: &str, purpose: &str) -> String {
    format!("/** Stands in for {{@link {interface}}}. It {purpose}. */")
}

/// The simple name of the interface that a fake's Javadoc links to.
pub fn interface(source: &str) -> Option<&str> {
    let is_javadoc = |comment: &&str| tokens::prose(comment).take(4).eq(["Stands", "in", "for", "link"]);
    let comments = tokens::all(source).into_iter().filter(|token| token.kind == TokenKind::Comment);
    let link = link_in(comments.map(|token| token.text).find(is_javadoc)?)?;
    link.rsplit(['.', ' ', '*']).next()
}

/// Whether a comment has just the words of our Javadoc, however a formatter has wrapped them.
pub(crate) fn is_stock_javadoc(comment: &str) -> bool {
    let Some(link) = link_in(comment) else { return false };
    let is_about = |purpose: &&str| tokens::prose(&javadoc(link, purpose)).eq(tokens::prose(comment));
    [ANSWERS, KEEPS_ROWS, KEEPS_ROWS_IN_ORDER].iter().any(is_about)
}

fn link_in(comment: &str) -> Option<&str> {
    Some(comment.split_once("{@link")?.1.split('}').next()?.trim())
}
