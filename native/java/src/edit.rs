//! Changes to Java text that leave every other byte as it is.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

use mockless_model::ImportHabits;

use crate::imports::{self, Import};
use crate::syntax::Tree;

/// A range of bytes and the text to put in its place. An empty range inserts, and an empty text removes.
pub type Edit = (Range<usize>, String);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineEnding {
    Lf,
    CrLf,
}

/// Makes edits whose ranges do not overlap. A removal also removes the lines that it leaves empty.
pub fn apply(source: &str, edits: impl IntoIterator<Item = Edit>) -> String {
    let mut edits = Vec::from_iter(edits);
    edits.sort_by_key(|(range, _)| Reverse(range.start));
    let mut result = source.to_owned();
    for (range, text) in edits {
        if text.is_empty() {
            result = without(&result, range);
        } else {
            result.replace_range(range, &text);
        }
    }
    result
}

pub fn removal(range: &Range<usize>) -> Edit {
    (range.clone(), String::new())
}

/// Adds those of the imports that the file lacks.
pub fn with_imports(source: String, wanted: &[Import], habits: ImportHabits) -> String {
    if wanted.is_empty() {
        return source;
    }
    let Ok(tree) = Tree::parse(source.clone()) else { return source };
    let present: BTreeSet<Import> = imports::of(&tree).map(|(import, _)| import).collect();
    let new = wanted.iter().filter(|import| !present.contains(import)).cloned().collect();
    // Of two insertions at one place, the one that is made last comes first in the text.
    let insertions = imports::insertions(&tree, &new, habits).into_iter().rev();
    apply(&source, insertions.map(|(at, lines)| (at..at, LineEnding::of(&source).apply(&lines))))
}

/// The start of the line after the offset `end`, if nothing but a line comment stands between the two.
pub fn next_line(source: &str, end: usize) -> Option<usize> {
    let length = source[end..].find('\n')?;
    let rest = source[end..end + length].trim();
    (rest.is_empty() || rest.starts_with("//")).then_some(end + length + 1)
}

/// The lines, counted from 1, on which a range of bytes lies.
pub fn lines_of(source: &str, range: &Range<usize>) -> RangeInclusive<u32> {
    let line_at = |offset: usize| 1 + source.as_bytes()[..offset].iter().filter(|byte| **byte == b'\n').count() as u32;
    line_at(range.start)..=line_at(range.end.saturating_sub(1).max(range.start))
}

/// Removes a range. If the range has its lines to itself they go too, and so does a blank line that is left over.
fn without(source: &str, range: Range<usize>) -> String {
    let before = source[..range.start].trim_end_matches([' ', '\t']);
    // A line that also holds a comment stays, as the comment could be a person's.
    let after = source[range.end..].trim_start_matches([' ', '\t', '\r']).strip_prefix('\n');
    let Some(after) = after.filter(|_| before.is_empty() || before.ends_with('\n')) else {
        return [&source[..range.start], source[range.end..].trim_start_matches(' ')].concat();
    };
    let is_blank = |line: Option<&str>| line.is_some_and(|line| line.trim().is_empty());
    let (last, next) = (before.split_inclusive('\n').next_back(), after.split_inclusive('\n').next());
    let (last_length, next_length) = (last.map_or(0, str::len), next.map_or(0, str::len));
    if is_blank(last) && (is_blank(next) || after.trim_start().starts_with('}')) {
        [&before[..before.len() - last_length], after].concat()
    } else if is_blank(next) && last.is_some_and(|line| line.trim_end().ends_with('{')) {
        [before, &after[next_length..]].concat()
    } else {
        [before, after].concat()
    }
}

impl LineEnding {
    /// The ending of the first line of `text`.
    pub fn of(text: &str) -> LineEnding {
        match text.split_once('\n') {
            Some((first, _)) if first.ends_with('\r') => LineEnding::CrLf,
            _ => LineEnding::Lf,
        }
    }

    /// Converts a text whose lines end in `\n`.
    pub fn apply(self, text: &str) -> String {
        if self == LineEnding::CrLf { text.replace('\n', "\r\n") } else { text.to_owned() }
    }
}
