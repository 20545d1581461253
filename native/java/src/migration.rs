//! Reads format 1, which kept the hashes in a comment of the Java file. A test file listed one hash for each member, and
//! a fake had one hash of all of them. A file moves to the present format when it is next written.

use crate::marker::{self, Marker};
use crate::member_hash::MemberHash;
use crate::record::{FileKind, Record, Recorded};
use crate::syntax::Tree;
use crate::{edit, tokens};

const TESTS: &str = "mocklesstester format 1. Edit or delete any test: later runs leave it that way.";
const APPENDED: &str = "mocklesstester format 1, appended. Edit or delete any test.";
const FAKE: &str = "mocklesstester fake. Edit it freely: later runs use it as they find it.";

/// Gives a source of format 1 the present comment, or none if the class is a person's. Any other source stays as it is.
/// Read the file's [`Record`] first, since this removes the hashes from the comment.
pub fn upgraded(source: &str) -> String {
    let Some(marker) = Marker::of(source).filter(|marker| marker.format == 1) else { return source.to_owned() };
    let comment = &source[marker.range.clone()];
    if is_stock(comment) {
        return marker::replaced(source, if is_in_a_class(source, &marker) { "" } else { marker::COMMENT });
    }
    // A person has written in the comment, so only the hashes and the format's number change.
    let comment = hashes(comment).fold(comment.to_owned(), |text, hash| text.replace(&format!(" {hash}"), ""));
    let (theirs, ours) = comment.split_at(comment.find("mocklesstester").unwrap_or(0));
    let format = marker::FORMAT.to_string();
    let (old, new) = if is_fake(ours) { ("fake", format!("format {format}")) } else { ("1", format) };
    let ours = ours.replacen(old, &new, 1);
    edit::apply(source, [(marker.range, format!("{theirs}{ours}"))])
}

/// The record that a marker of format 1 stands for. Its tests have no identities.
pub(crate) fn record(source: &str, marker: &Marker) -> Record {
    let comment = &source[marker.range.clone()];
    if is_fake(comment) {
        let classes = Tree::parse(source.to_owned()).ok();
        let mut records = classes.iter().flat_map(Tree::classes).map(|class| {
            let record = Record::of_all(FileKind::Fake, source, class.name());
            let all: String = record.members.iter().map(|member| member.hash.to_string()).collect();
            (MemberHash::of_comments(class.name(), &tokens::all(&format!("//{all}"))), record)
        });
        // If the comment's hash fits no class, a member has been edited, and the fake counts as a person's.
        let stated = hashes(comment).next();
        return records.find(|(hash, _)| *hash == stated).map(|(_, record)| record).unwrap_or_default();
    }
    let kind = if is_in_a_class(source, marker) { FileKind::Appended } else { FileKind::Tests };
    Record { kind, members: hashes(comment).map(Recorded::from).collect(), ..Record::default() }
}

/// Recognises `mocklesstester fake HASH`, which is how format 1 marked a fake. That comment has no format number.
pub(crate) fn format_of_fake(words: &[&str]) -> Option<u32> {
    matches!(words, ["mocklesstester", "fake", hash] if MemberHash::parse(hash).is_some()).then_some(1)
}

pub(crate) fn is_stock(comment: &str) -> bool {
    let words = || tokens::prose(comment).filter(|word| MemberHash::parse(word).is_none());
    [TESTS, APPENDED, FAKE].iter().any(|stock| words().eq(tokens::prose(stock)))
}

fn is_fake(comment: &str) -> bool {
    tokens::prose(comment).skip_while(|word| *word != "mocklesstester").nth(1) == Some("fake")
}

fn hashes(comment: &str) -> impl Iterator<Item = MemberHash> {
    tokens::prose(comment).skip_while(|word| *word != "mocklesstester").filter_map(MemberHash::parse)
}

/// Whether the marker is inside a class. Format 1 put it there if the tests were appended to a person's class.
fn is_in_a_class(source: &str, marker: &Marker) -> bool {
    let before = tokens::texts(&source[..marker.range.start]);
    let count = |brace: &str| before.iter().filter(|text| **text == brace).count();
    count("{") > count("}")
}
