//! The comment that says which methods of a file were generated.

use std::fmt;
use std::ops::Range;

use sha2::{Digest, Sha256};

use crate::tokens::{self, Token, TokenKind, text_at};

pub const FORMAT: u32 = 1;
/// The one comment that the search's tests have.
pub const STOCK_COMMENT: &str = "// This is the expected outcome.";
const NAME_DIGITS: usize = 5;
const CODE_DIGITS: usize = 7;

/// The hashes of one member: of its name, and of all its other tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: u32,
    pub code: u32,
}

#[derive(Clone, Debug)]
pub struct Marker {
    pub format: u32,
    pub entries: Vec<Entry>,
    pub start: usize,
    /// The byte offset at which further entries go, and what starts a line there.
    end: usize,
    line_start: String,
    comment_end: usize,
}

impl Marker {
    /// The comment of a new file, without entries.
    pub fn blank() -> String {
        format!("/*\n * mocklesstester format {FORMAT}. Edit or delete any test: later runs leave it that way.\n */\n")
    }

    /// The comment for a hand-written file, with its entries. It stands in the class, before the first test added.
    pub fn for_appending(entries: &[Entry], limit: usize) -> String {
        let head = format!("mocklesstester format {FORMAT}, appended. Edit or delete any test.");
        let blank = Marker {
            format: FORMAT,
            entries: Vec::new(),
            start: 0,
            end: 0,
            line_start: "     *".to_owned(),
            comment_end: 0,
        };
        format!("    /*\n     * {head}{}\n     */\n", blank.addition(entries, limit).1)
    }

    /// Reads words only, so a formatter may wrap the comment anew or turn it into line comments.
    pub fn find(source: &str, tokens: &[Token]) -> Option<Marker> {
        let is_line_comment = |token: &Token| token.kind == TokenKind::Comment && token.text.starts_with("//");
        let comments = tokens.chunk_by(|a, b| is_line_comment(a) && is_line_comment(b));
        comments.filter(|run| run[0].kind == TokenKind::Comment).find_map(|run| {
            let words = run.iter().flat_map(|comment| comment.text.split(|next: char| !next.is_ascii_alphanumeric()));
            let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
            let start = words.windows(3).position(|three| three[..2] == ["mocklesstester", "format"])?;
            let format = words[start + 2].parse().ok()?;
            let entries = words[start..].iter().filter_map(|word| Entry::parse(word)).collect();
            let last = run[run.len() - 1];
            let inside = if is_line_comment(&last) { last.text } else { last.text.trim_end_matches(['*', '/']) };
            let before = source[..run[0].start].rsplit('\n').next().unwrap_or_default();
            let margin = if before.chars().all(|next| matches!(next, ' ' | '\t')) { before } else { "" };
            let line_start = format!("{margin}{}", if is_line_comment(&last) { "//" } else { " *" });
            Some(Marker {
                format,
                entries,
                start: run[0].start,
                end: last.start + inside.trim_end().len(),
                line_start,
                comment_end: last.range().end,
            })
        })
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.comment_end
    }

    /// Where to insert what, to record these entries too.
    pub fn addition(&self, entries: &[Entry], limit: usize) -> (usize, String) {
        let on_a_line = limit.saturating_sub(self.line_start.len()) / (1 + NAME_DIGITS + CODE_DIGITS);
        let new: Vec<String> =
            entries.iter().filter(|entry| !self.entries.contains(entry)).map(Entry::to_string).collect();
        let lines = new.chunks(on_a_line.max(1)).map(|line| format!("\n{} {}", self.line_start, line.join(" ")));
        (self.end, lines.collect())
    }
}

/// Those of a file's member names that its marker lists.
pub fn generated_among<'n>(source: &str, names: impl Iterator<Item = &'n str>) -> impl Iterator<Item = &'n str> {
    let entries = source
        .contains("mocklesstester")
        .then(|| Marker::find(source, &tokens::all(source)))
        .flatten()
        .map(|it| it.entries);
    names.filter(move |name| entries.iter().flatten().any(|entry| entry.name == Entry::hash_of_name(name)))
}

impl Entry {
    pub fn of(name: &str, code: &[Token]) -> Entry {
        // Formatters split and join long strings, so a sum of string literals counts as one.
        let is_string = |at: usize| text_at(code, at).starts_with('"');
        let joins = |at: usize| text_at(code, at) == "+" && is_string(at.wrapping_sub(1)) && is_string(at + 1);
        let mut text = String::new();
        for (at, token) in code.iter().enumerate().filter(|&(at, _)| !joins(at)) {
            if joins(at.wrapping_sub(1)) {
                text.pop();
                text.push_str(&token.text[1..]);
            } else {
                text.push(' ');
                // Formatters also indent text blocks anew.
                text.extend(token.text.lines().map(|line| if token.text.contains('\n') { line.trim() } else { line }));
            }
        }
        Entry { name: Entry::hash_of_name(name), code: hash(&text, CODE_DIGITS) }
    }

    /// For the words of a member's comments, if it has any. By it `refresh` tells a model's remarks from a person's.
    pub fn of_comments(name: &str, all: &[Token]) -> Option<Entry> {
        let comments = all.iter().filter(|token| token.kind == TokenKind::Comment && token.text != STOCK_COMMENT);
        let text: String =
            comments.flat_map(|token| token.text.chars()).filter(|next| next.is_alphanumeric()).collect();
        (!text.is_empty()).then(|| Entry { name: Entry::hash_of_name(name), code: hash(&text, CODE_DIGITS) })
    }

    pub fn hash_of_name(name: &str) -> u32 {
        hash(name, NAME_DIGITS)
    }

    pub(crate) fn parse(word: &str) -> Option<Entry> {
        let (name, code) = word.split_at_checked(NAME_DIGITS).filter(|(_, code)| code.len() == CODE_DIGITS)?;
        Some(Entry { name: u32::from_str_radix(name, 16).ok()?, code: u32::from_str_radix(code, 16).ok()? })
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:0NAME_DIGITS$x}{:0CODE_DIGITS$x}", self.name, self.code)
    }
}

/// A character and its Unicode escape hash alike, so the encoding does not matter.
fn hash(text: &str, hex_digits: usize) -> u32 {
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    let digest = Sha256::digest(text.encode_utf16().map(escape).collect::<String>());
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]]) >> (32 - 4 * hex_digits)
}
