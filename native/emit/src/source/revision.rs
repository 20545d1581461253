//! Changes to a file that has a marker: who wrote which member, taking members out, and recording the result.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use mockless_model::ImportHabits;

use super::insertion::next_line;
use super::marker::{self, Entry, Marker};
use super::outline::{self, Member, Outline};
use super::{imports, tokens};
use crate::LineEnding;
use crate::scope::Import;

/// What a file holds. Ranges are of bytes.
#[derive(Debug)]
pub struct Listing {
    /// As what follows `import`: `java.util.List`, `static org.junit.Assert.*`.
    pub imports: Vec<(String, Range<usize>)>,
    pub parts: Vec<Part>,
    /// The class is a person's, and only some members were generated.
    pub is_appended: bool,
}

#[derive(Debug)]
pub struct Part {
    pub name: String,
    pub range: Range<usize>,
    /// With the comments that belong to it.
    pub extent: Range<usize>,
    pub is_test: bool,
    pub author: Author,
    entries: Vec<Entry>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Author {
    Generator,
    /// It has the name of a generated member, but other code or other comments.
    Editor,
    Person,
}

pub fn has_marker(source: &str) -> bool {
    source.contains("mocklesstester") && Marker::find(source).is_some()
}

/// The error says why the file must be left alone.
pub fn list(source: &str, class: &str) -> Result<Listing, String> {
    let marker = Marker::find(source).ok_or("it has no mocklesstester comment")?;
    if marker.format > marker::FORMAT {
        return Err(format!("a newer version of MocklessTester wrote it, in format {}", marker.format));
    }
    let outline = Outline::read(source, class)?;
    let mut free_from = outline.opening_brace + 1;
    let mut part = |member: &Member| {
        let after_marker = Some(marker.range().end).filter(|end| *end <= member.start).unwrap_or(0);
        let extent = member.extent(source, free_from.max(after_marker));
        free_from = extent.end;
        let entries = member.entries(&source[extent.clone()]);
        let author = match () {
            () if entries.iter().all(|entry| marker.entries.contains(entry)) => Author::Generator,
            () if marker.entries.iter().any(|entry| entry.name == member.entry.name) => Author::Editor,
            () => Author::Person,
        };
        let (name, range) = (member.name.clone(), member.start..member.end);
        Part { name, range, extent, is_test: member.is_test, author, entries }
    };
    Ok(Listing {
        parts: outline.members.iter().map(&mut part).collect(),
        imports: outline.imports.iter().map(|(import, range)| (spelled(import), range.clone())).collect(),
        is_appended: marker.start > outline.opening_brace,
    })
}

/// The text without a range. If that has its lines to itself they go too, and so does a blank line that is left over.
pub fn without(source: &str, range: Range<usize>) -> String {
    let before = source[..range.start].trim_end_matches([' ', '\t']);
    let end = next_line(source, range.end).filter(|_| before.is_empty() || before.ends_with('\n'));
    let Some(end) = end else { return [&source[..range.start], &source[range.end..]].concat() };
    let after = &source[end..];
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

/// `wanted` are spelt as in [`Listing::imports`].
pub fn with_imports(source: &str, class: &str, wanted: &[String], habits: ImportHabits) -> String {
    let Ok(outline) = Outline::read(source, class) else { return source.to_owned() };
    let import = |text: &String| {
        let path = text.strip_prefix("static ");
        Import { is_static: path.is_some(), path: path.unwrap_or(text).to_owned() }
    };
    let mut new: BTreeSet<Import> = wanted.iter().map(import).collect();
    new.retain(|import| !outline.imports.iter().any(|(known, _)| known == import));
    let top = Marker::find(source).map_or(outline.start, |marker| marker.start.min(outline.start));
    let mut insertions = imports::insertions(source, &outline, top, &new, habits);
    insertions.sort_by_key(|(at, _)| *at);
    let mut result = source.to_owned();
    for (at, text) in insertions.into_iter().rev() {
        result.insert_str(at, &LineEnding::of(source).apply(&text));
    }
    result
}

/// Makes the marker say that the members which were generated in `before` are so as they now stand. One that is gone
/// is forgotten, so that a later run may write it anew; those that a person deleted stay listed.
pub fn resealed(source: &str, class: &str, before: &Listing, new_names: &BTreeMap<String, String>) -> String {
    let (Ok(now), Some(marker)) = (list(source, class), Marker::find(source)) else { return source.to_owned() };
    let mut comment = source[marker.range()].to_owned();
    for old in before.parts.iter().filter(|part| part.author == Author::Generator) {
        let name = new_names.get(&old.name).unwrap_or(&old.name);
        let namesakes: Vec<&Part> = now.parts.iter().filter(|part| part.name == *name).collect();
        if namesakes.iter().any(|part| part.entries == old.entries) {
            continue;
        }
        let new = namesakes.first().map_or(&[][..], |part| &part.entries);
        for (at, entry) in old.entries.iter().enumerate() {
            comment = match new.get(at) {
                Some(new) => comment.replacen(&entry.to_string(), &new.to_string(), 1),
                None => without_word(&comment, &entry.to_string()),
            };
        }
    }
    [&source[..marker.start], &comment, &source[marker.range().end..]].concat()
}

/// The words that a marker would hold if every member of the class were generated.
pub fn hashes(source: &str, class: &str) -> Vec<String> {
    let body = Outline::read(source, class).map(|it| &source[it.opening_brace + 1..it.closing_brace]);
    outline::entries(body.unwrap_or_default()).iter().map(Entry::to_string).collect()
}

/// Every name and keyword in some code.
pub fn words(code: &str) -> BTreeSet<&str> {
    tokens::code(code).into_iter().filter(|token| token.kind == tokens::Kind::Word).map(|token| token.text).collect()
}

/// The unqualified names in some code, and the content of its strings, by which a table names its rows' method.
pub fn mentions(code: &str) -> BTreeSet<&str> {
    let all = tokens::code(code);
    let is_selected = |at: usize| {
        tokens::text_at(&all, at.wrapping_sub(1)) == "." && tokens::text_at(&all, at.wrapping_sub(2)) != "."
    };
    let is_own = |at: usize| !is_selected(at) || tokens::text_at(&all, at.wrapping_sub(2)) == "this";
    (0..all.len())
        .filter(|&at| all[at].kind == tokens::Kind::Word && is_own(at))
        .map(|at| all[at].text)
        .chain(providers(&all))
        .collect()
}

fn providers<'a>(all: &[tokens::Token<'a>]) -> Vec<&'a str> {
    let named = all.windows(3).filter(|three| ["MethodSource", "dataProvider"].contains(&three[0].text));
    named.map(|three| three[2].text.trim_matches('"')).collect()
}

fn without_word(comment: &str, word: &str) -> String {
    let lines = comment.split_inclusive('\n').filter_map(|line| {
        let shorter = line.replacen(&format!(" {word}"), "", 1).replacen(word, "", 1);
        let is_emptied = shorter != line && ["*", "//"].contains(&shorter.trim()) && line.ends_with('\n');
        (!is_emptied).then_some(shorter)
    });
    lines.collect()
}

pub(super) fn spelled(import: &Import) -> String {
    format!("{}{}", if import.is_static { "static " } else { "" }, import.path)
}
