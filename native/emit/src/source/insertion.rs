//! Adds imports, members and marker entries to a file. It only ever inserts.

use std::collections::BTreeSet;

use mockless_model::Conventions;

use super::marker::Marker;
use super::outline::{self, Import, Outline};
use super::{imports, margins, tokens};
use crate::LineEnding;

/// Whole lines, indented and ending in `\n`.
pub struct Addition {
    pub place: Place,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Fields,
    SetUp,
    /// After the last test.
    Tests,
    Helpers,
}

/// The new text, and the first line of each addition. A file without a marker gets one.
pub fn insert(
    source: &str,
    outline: &Outline,
    marker: Option<&Marker>,
    (imports, additions): (&BTreeSet<Import>, &[Addition]),
    conventions: &Conventions,
    ending: LineEnding,
) -> (String, Vec<u32>) {
    let entries: Vec<_> = additions.iter().flat_map(|it| outline::entries(&it.text)).collect();
    let top = marker.map_or(outline.start, |marker| marker.start.min(outline.start));
    let plain = |(at, text)| Edit { at, text, addition: None };
    let mut edits: Vec<Edit> =
        imports::insertions(source, outline, top, imports, conventions.imports).into_iter().map(plain).collect();
    edits.extend(marker.map(|marker| plain(marker.addition(&entries, conventions.line_length))));

    let before_brace = source[..outline.closing_brace].trim_end_matches([' ', '\t']);
    let class_end = if before_brace.ends_with('\n') { before_brace.len() } else { outline.closing_brace };
    let class_start = next_line(source, outline.opening_brace + 1).unwrap_or(class_end);
    let last_test = outline.members.iter().rfind(|member| member.is_test);
    let tests_end = last_test.and_then(|test| next_line(source, test.end)).unwrap_or(class_end);
    let mut order: Vec<usize> = (0..additions.len()).collect();
    order.sort_by_key(|&position| additions[position].place);
    let mut lacks_marker = marker.is_none();
    for position in order {
        let Addition { place, text } = &additions[position];
        let at = match place {
            Place::Fields | Place::SetUp => class_start,
            Place::Tests => tests_end,
            Place::Helpers => class_end,
        };
        if *place == Place::Tests && std::mem::take(&mut lacks_marker) {
            let comment = Marker::for_appending(&entries, conventions.line_length);
            edits.push(plain((at, format!("\n{}", margins::fitted(&comment, conventions)))));
        }
        edits.extend([plain((at, "\n".to_owned())), Edit { at, text: text.clone(), addition: Some(position) }]);
    }

    edits.sort_by_key(|edit| edit.at);
    let (mut result, mut copied, mut line) = (String::new(), 0, 1);
    let mut first_lines = vec![0; additions.len()];
    for edit in edits {
        result.push_str(&source[copied..edit.at]);
        line += line_count(&source[copied..edit.at]);
        copied = edit.at;
        if let Some(addition) = edit.addition {
            first_lines[addition] = line;
        }
        line += line_count(&edit.text);
        result.push_str(&ending.apply(&edit.text));
    }
    (result + &source[copied..], first_lines)
}

pub fn line_count(text: &str) -> u32 {
    text.matches('\n').count() as u32
}

struct Edit {
    at: usize,
    text: String,
    addition: Option<usize>,
}

/// The start of the line after `end`, unless code or an open comment follows on its own.
pub fn next_line(source: &str, end: usize) -> Option<usize> {
    let length = source[end..].find('\n')?;
    tokens::all(&source[end..end + length]).iter().all(|token| token.text.starts_with("//")).then_some(end + length + 1)
}
