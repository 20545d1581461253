//! Splits a text of any format into words, numbers and marks, and pairs its brackets, quotes and tags.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Word,
    Number,
    Spaces,
    /// Any other character, such as a bracket or a line end.
    Mark(u16),
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub class: Class,
    pub range: Range<usize>,
}

pub(super) fn split(text: &[u16]) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    for (at, &unit) in text.iter().enumerate() {
        let class = match ascii(unit) {
            'a'..='z' | 'A'..='Z' => Class::Word,
            '0'..='9' => Class::Number,
            ' ' => Class::Spaces,
            _ if is_accented(unit) => Class::Word,
            _ => Class::Mark(unit),
        };
        match tokens.last_mut() {
            Some(last) if last.class == class && !matches!(class, Class::Mark(_)) => last.range.end = at + 1,
            _ => tokens.push(Token { class, range: at..at + 1 }),
        }
    }
    tokens
}

/// The character, or U+FFFD if it is beyond ASCII.
pub(super) fn ascii(unit: u16) -> char {
    if unit < 0x80 { char::from(unit as u8) } else { char::REPLACEMENT_CHARACTER }
}

/// Whether this is a letter of a Western European language that ASCII lacks, such as `é`.
pub(super) fn is_accented(unit: u16) -> bool {
    matches!(unit, 0xc0..=0xd6 | 0xd8..=0xf6 | 0xf8..=0xff)
}

/// The words of a name in lower case: `parseURLText` has "parse", "url" and "text".
pub(crate) fn words_of(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut words = vec![String::new()];
    for (at, &letter) in letters.iter().enumerate() {
        let follows_lower = at > 0 && letters[at - 1].is_lowercase();
        let leads_lower = letters.get(at + 1).is_some_and(|next| next.is_lowercase());
        if !letter.is_alphabetic() || (letter.is_uppercase() && (follows_lower || leads_lower)) {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut()
            && letter.is_alphabetic()
        {
            word.extend(letter.to_lowercase());
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// What a text leaves unpaired.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Unpaired {
    /// The texts that would close what is still open, the innermost first.
    pub closers: Vec<String>,
    /// For each closing mark that closes nothing, where it stands and the text that would have opened it.
    pub strays: Vec<(Range<usize>, String)>,
    /// How many closing marks come before that of something inside them, as in `[{]}`.
    pub crossings: usize,
}

/// The elements of HTML that have no end tag.
const VOID_TAGS: [&str; 11] = ["br", "hr", "img", "input", "meta", "link", "base", "col", "area", "source", "wbr"];

pub(super) fn unpaired(text: &[u16]) -> Unpaired {
    let mut found = Unpaired::default();
    let mut open: Vec<String> = Vec::new();
    // The tag whose `>` is still to come: where it starts, its name, and whether it is an end tag.
    let mut tag: Option<(usize, String, bool)> = None;
    let at_or_space = |at: usize| text.get(at).map_or(' ', |&unit| ascii(unit));
    let mut at = 0;
    while at < text.len() {
        let (mark, next) = (ascii(text[at]), at_or_space(at + 1));
        let previous = at_or_space(at.wrapping_sub(1));
        let quote = open.last().filter(|last| *last == "\"" || *last == "'").and_then(|last| last.chars().next());
        match mark {
            '\\' => at += 1,
            _ if quote == Some(mark) => drop(open.pop()),
            _ if quote.is_some() => {}
            '\'' if previous.is_ascii_alphabetic() && next.is_ascii_alphabetic() => {}
            '"' | '\'' => open.push(mark.into()),
            '(' => open.push(")".into()),
            '[' => open.push("]".into()),
            '{' => open.push("}".into()),
            ')' => close(&mut open, &mut found, ")", at..at + 1, "("),
            ']' => close(&mut open, &mut found, "]", at..at + 1, "["),
            '}' => close(&mut open, &mut found, "}", at..at + 1, "{"),
            '<' if next.is_ascii_alphabetic() || "/!?".contains(next) => {
                let rest = text[at + 1 + usize::from(next == '/')..].iter().map(|&unit| ascii(unit));
                let name: String = rest.take_while(|it| it.is_ascii_alphanumeric() || ":-".contains(*it)).collect();
                tag = Some((at, name.to_ascii_lowercase(), next == '/'));
                open.push(">".into());
            }
            '>' if open.last().is_some_and(|last| last == ">") => {
                open.pop();
                match tag.take() {
                    Some((start, name, true)) => {
                        close(&mut open, &mut found, &format!("</{name}>"), start..at + 1, &format!("<{name}>"));
                    }
                    // A type such as `List<String>` has no end tag either.
                    Some((start, ..)) if at_or_space(start + 1).is_ascii_uppercase() && start > 0 => {}
                    Some((_, name, false)) if !name.is_empty() && previous != '/' && !VOID_TAGS.contains(&&*name) => {
                        open.push(format!("</{name}>"));
                    }
                    _ => {}
                }
            }
            _ => {}
        }
        at += 1;
    }
    found.closers.extend(open.into_iter().rev());
    found
}

fn close(open: &mut Vec<String>, found: &mut Unpaired, closer: &str, range: Range<usize>, opener: &str) {
    match open.iter().rposition(|wanted| wanted == closer) {
        Some(position) => {
            found.crossings += usize::from(position + 1 < open.len());
            open.remove(position);
        }
        None => found.strays.push((range, opener.to_owned())),
    }
}
