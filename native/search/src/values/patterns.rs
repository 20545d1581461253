use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind};

use crate::chance::Chance;
use crate::tuning::*;

/// A text that a Java regular expression matches, as far as its syntax is also Rust's.
pub(super) fn sample(regex: &str, chance: &mut Chance) -> Option<String> {
    let portable = [
        ("\\d", "[0-9]"),
        ("\\w", "[a-zA-Z0-9_]"),
        ("\\p{Alpha}", "[a-zA-Z]"),
        ("\\p{Digit}", "[0-9]"),
        ("\\p{Alnum}", "[a-zA-Z0-9]"),
        ("(?>", "(?:"),
    ]
    .iter()
    .fold(regex.to_owned(), |regex, (java, rust)| regex.replace(java, rust));
    let parsed = ParserBuilder::new().nest_limit(30).build().parse(&portable).ok()?;
    let mut text = String::new();
    write(&parsed, chance, &mut text);
    Some(text)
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
