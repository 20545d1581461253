//! Texts that match a Java regular expression, as far as its syntax is also Rust's.

use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind};

use crate::chance::Chance;
use crate::tuning::*;

/// A match that is drawn at random.
pub(super) fn sample(regex: &str, chance: &mut Chance) -> Option<String> {
    let mut text = String::new();
    write(&parse(regex)?, chance, &mut text);
    Some(text)
}

/// A few matches such as a person would write: `AB-1234` and `DE-4567` for `[A-Z]{2}-\d{4}`.
pub(crate) fn plain_matches(regex: &str) -> Vec<String> {
    let Some(parsed) = parse(regex) else { return Vec::new() };
    let written = |turn: usize| {
        let mut text = String::new();
        write_plain(&parsed, turn, &mut text);
        text
    };
    (0..FEWEST_SUITED_TEXTS).map(written).collect()
}

pub(crate) fn matches(regex: &str, text: &str) -> bool {
    regex_lite::Regex::new(&format!("^(?:{})$", portable(regex))).is_ok_and(|regex| regex.is_match(text))
}

/// Is like [`matches`], but takes an ASCII text for a match if the expression is beyond what can be checked here.
pub(crate) fn may_match(regex: &str, text: &str) -> bool {
    let mut plain = String::new();
    let mut rest = regex.replace("\\p{Alpha}", "\\p{L}").replace("\\p{Digit}", "\\p{N}").replace("(?>", "(?:");
    // The classes of Unicode stand for their ASCII parts, which are all that such a text can use.
    for (class, ascii) in [("L", "alpha"), ("Lu", "upper"), ("Ll", "lower"), ("N", "digit"), ("Nd", "digit")] {
        rest = rest.replace(&format!("\\p{{{class}}}"), &format!("\0{ascii}\0"));
    }
    for (position, part) in rest.split('\0').enumerate() {
        let is_in_class = plain.matches('[').count() > plain.matches(']').count();
        plain += &match (position % 2, is_in_class) {
            (0, _) => part.to_owned(),
            (_, true) => format!("[:{part}:]"),
            (_, false) => format!("[[:{part}:]]"),
        };
    }
    regex_lite::Regex::new(&format!("^(?:{plain})$")).ok().is_none_or(|regex| regex.is_match(text))
}

fn parse(regex: &str) -> Option<Hir> {
    ParserBuilder::new().nest_limit(30).build().parse(&portable(regex)).ok()
}

fn portable(regex: &str) -> String {
    [
        ("\\d", "[0-9]"),
        ("\\w", "[a-zA-Z0-9_]"),
        ("\\p{Alpha}", "[a-zA-Z]"),
        ("\\p{Digit}", "[0-9]"),
        ("\\p{Alnum}", "[a-zA-Z0-9]"),
        ("(?>", "(?:"),
    ]
    .iter()
    .fold(regex.to_owned(), |regex, (java, rust)| regex.replace(java, rust))
}

fn write_plain(node: &Hir, turn: usize, text: &mut String) {
    match node.kind() {
        _ if text.len() > LONGEST_TEXT => {}
        HirKind::Empty | HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => {}
        HirKind::Literal(literal) => text.push_str(&String::from_utf8_lossy(&literal.0)),
        HirKind::Class(Class::Unicode(class)) => {
            // Go on through the alphabet or the digits. Lower case comes last, because "abc" reads as a placeholder.
            let has = |c: &char| class.ranges().iter().any(|range| (range.start()..=range.end()).contains(c));
            let runs = ['A'..='Z', '1'..='9', 'a'..='z', ' '..='~'].map(|run| run.filter(has).collect::<Vec<_>>());
            let Some(run) = runs.iter().find(|run| !run.is_empty()) else { return };
            let before = text.chars().filter(|it| run.contains(it)).count();
            text.push(run[(3 * turn + before) % run.len()]);
        }
        HirKind::Repetition(repeat) => {
            let most = repeat.max.unwrap_or(u32::MAX);
            let word = &super::kinds::plain_words()[turn];
            let ranges =
                if let HirKind::Class(Class::Unicode(class)) = repeat.sub.kind() { class.ranges() } else { &[] };
            let has = |letter: char| ranges.iter().any(|range| (range.start()..=range.end()).contains(&letter));
            if (repeat.min..=most).contains(&(word.len() as u32)) && word.chars().all(has) {
                return text.push_str(word);
            }
            let usual = if !ranges.is_empty() && most > 1 { 2 } else { u32::from(turn > 0) };
            (0..usual.clamp(repeat.min, most).min(64)).for_each(|_| write_plain(&repeat.sub, turn, text));
        }
        HirKind::Capture(group) => write_plain(&group.sub, turn, text),
        HirKind::Concat(parts) => parts.iter().for_each(|part| write_plain(part, turn, text)),
        HirKind::Alternation(options) => write_plain(&options[turn % options.len()], turn, text),
    }
}

fn write(node: &Hir, chance: &mut Chance, text: &mut String) {
    if text.len() > LONGEST_TEXT {
        return;
    }
    match node.kind() {
        HirKind::Empty | HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => {}
        HirKind::Literal(literal) => text.push_str(&String::from_utf8_lossy(&literal.0)),
        HirKind::Class(Class::Unicode(class)) => {
            let has = |c: &char| class.ranges().iter().any(|range| (range.start()..=range.end()).contains(c));
            let chosen = match chance.among(('0'..='9').chain('a'..='z').filter(has)) {
                Some(plain) if chance.odds(PLAIN_REGEX_CHARACTER_ODDS) => Some(plain),
                _ => chance.among((' '..='~').filter(has)),
            };
            text.extend(chosen.or(class.ranges().first().map(|range| range.start())));
        }
        HirKind::Repetition(repeat) => {
            let most = repeat.max.unwrap_or(u32::MAX).min(repeat.min.saturating_add(2));
            for _ in 0..chance.between(repeat.min.into(), most.into()).min(64) {
                write(&repeat.sub, chance, text);
            }
        }
        HirKind::Capture(group) => write(&group.sub, chance, text),
        HirKind::Concat(parts) => parts.iter().for_each(|part| write(part, chance, text)),
        HirKind::Alternation(options) => write(&options[chance.below(options.len())], chance, text),
    }
}
