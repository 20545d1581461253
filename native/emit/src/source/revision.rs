//! Changes to a file that has a marker: taking members out, adding imports, and recording the result.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

pub use mockless_java::authorship::{Author, Listing, Part, hashes, list};
use mockless_model::ImportHabits;

use super::marker::Marker;
use super::outline::{Import, Outline};
use super::{imports, tokens};
use crate::LineEnding;

pub fn has_marker(source: &str) -> bool {
    source.contains("mocklesstester") && Marker::find(source).is_some()
}

/// The text without a range. If that has its lines to itself they go too, and so does a blank line that is left over.
pub fn without(source: &str, range: Range<usize>) -> String {
    let before = source[..range.start].trim_end_matches([' ', '\t']);
    // Not even a comment may follow on the line, as it could be a person's.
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

/// The names by which a person's code may reach a member of `class`. Beyond the [`mentions`], these are the ones after
/// `super` or the class's name, those that a string holds, as for `dependsOnMethods`, and those that Javadoc links to.
pub fn references<'a>(code: &'a str, class: &str) -> BTreeSet<&'a str> {
    let all = tokens::all(code);
    let is_name = |next: char| next.is_alphanumeric() || next == '_';
    let mut names = mentions(code);
    for (at, token) in all.iter().enumerate() {
        let before = |distance: usize| tokens::text_at(&all, at.wrapping_sub(distance));
        match token.kind {
            tokens::Kind::Word if before(1) == "." && ["super", class].contains(&before(2)) => {
                _ = names.insert(token.text)
            }
            tokens::Kind::Quoted if !token.text.contains(' ') => names.extend(token.text.split(|next| !is_name(next))),
            tokens::Kind::Comment => {
                names.extend(token.text.split('#').skip(1).filter_map(|rest| rest.split(|next| !is_name(next)).next()));
            }
            _ => {}
        }
    }
    names.remove("");
    names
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
