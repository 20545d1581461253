//! Adds imports, members and marker entries to a file. It only ever inserts.

use std::collections::BTreeSet;

use super::marker::Marker;
use super::outline::{self, Outline};
use super::tokens;
use crate::LineEnding;
use crate::scope::Import;

/// Members are whole lines, indented and ending in `\n`.
pub struct Additions<'a> {
    pub imports: &'a BTreeSet<Import>,
    pub tests: &'a [String],
    pub helpers: &'a [String],
}

/// The new text, and the first line of each test and then of each helper.
pub fn insert(
    source: &str,
    outline: &Outline,
    marker: &Marker,
    new: &Additions,
    ending: LineEnding,
) -> (String, Vec<u32>) {
    let members: Vec<&String> = new.tests.iter().chain(new.helpers).collect();
    let entries: Vec<_> = members.iter().flat_map(|text| outline::members(text)).map(|member| member.entry).collect();

    let mut edits: Vec<Edit> = import_edits(source, outline, marker.start, new.imports);
    let (at, text) = marker.addition(&entries);
    edits.push(Edit { at, text, member: None });

    let before_brace = source[..outline.closing_brace].trim_end_matches([' ', '\t']);
    let class_end = if before_brace.ends_with('\n') { before_brace.len() } else { outline.closing_brace };
    let last_test = outline.members.iter().rfind(|member| member.is_test);
    let tests_end = last_test.and_then(|test| next_line(source, test.end)).unwrap_or(class_end);
    for (position, text) in members.iter().enumerate() {
        let at = if position < new.tests.len() { tests_end } else { class_end };
        edits.push(Edit { at, text: "\n".to_owned(), member: None });
        edits.push(Edit { at, text: (*text).clone(), member: Some(position) });
    }

    edits.sort_by_key(|edit| edit.at);
    let (mut result, mut copied, mut line) = (String::new(), 0, 1);
    let mut first_lines = vec![0; members.len()];
    for edit in edits {
        result.push_str(&source[copied..edit.at]);
        line += line_count(&source[copied..edit.at]);
        copied = edit.at;
        if let Some(member) = edit.member {
            first_lines[member] = line;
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
    member: Option<usize>,
}

/// Static imports come first. Each import goes to its sorted place among those of its kind.
fn import_edits(source: &str, outline: &Outline, marker_start: usize, imports: &BTreeSet<Import>) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut add = |at: usize, text: String| edits.push(Edit { at, text, member: None });
    let after = |end: usize| next_line(source, end).unwrap_or(end);
    for is_static in [true, false] {
        let line = |import: &Import| format!("import {}{};\n", if is_static { "static " } else { "" }, import.path);
        let new = imports.iter().filter(|import| import.is_static == is_static);
        let peers: Vec<_> = outline.imports.iter().filter(|(import, _)| import.is_static == is_static).collect();
        if let Some((_, first)) = peers.first() {
            for import in new {
                let previous = peers.iter().rfind(|(peer, _)| peer.path < import.path);
                add(previous.map_or(first.start, |(_, range)| after(range.end)), line(import));
            }
            continue;
        }
        let block: String = new.map(line).collect();
        let last_static = outline.imports.last().filter(|_| !is_static).map(|(_, range)| range.end);
        match last_static.or(outline.package_end) {
            _ if block.is_empty() => {}
            Some(end) => add(after(end), format!("\n{block}")),
            None => add(marker_start, block + "\n"),
        }
    }
    edits
}

/// The start of the line after `end`, unless code or an open comment follows on its own.
fn next_line(source: &str, end: usize) -> Option<usize> {
    let length = source[end..].find('\n')?;
    tokens::all(&source[end..end + length]).iter().all(|token| token.text.starts_with("//")).then_some(end + length + 1)
}
