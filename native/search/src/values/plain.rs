//! Offers values that a person would write, in the place of those that the search happened to find.

use mockless_model::Literal;

use super::numbers::{real, real_of};
use super::{integer_of, number, texts, units, utf16, with_units};
use crate::tuning::*;

/// Simpler values of the same type, the simplest first. Applying this to its own results always comes to an end.
pub(crate) fn plainer(literal: &Literal, name: Option<&str>) -> Vec<Literal> {
    let mut found = match (units(literal), literal.bits()) {
        (Some(text), _) => plainer_text(&text, name).into_iter().map(|text| with_units(literal, text)).collect(),
        (None, Some((kind, _))) => match (literal, integer_of(literal), real_of(literal)) {
            (Literal::Char(unit), ..) if !is_plain(*unit) => plainer_units(*unit).map(Literal::Char).collect(),
            (Literal::Char(_), ..) => Vec::new(),
            (_, Some(value), _) => {
                let name = if matches!(literal, Literal::Int(_) | Literal::Long(_)) { name } else { None };
                integers_for(value, name).into_iter().map(|value| number(kind, value)).collect()
            }
            (_, _, Some(value)) => plainer_reals(value).into_iter().map(|value| real(kind, value)).collect(),
            _ => Vec::new(),
        },
        (None, None) => Vec::new(),
    };
    found.retain(|other| other != literal);
    found.dedup();
    found
}

/// Simpler integers. One that suits the parameter's name, like 8080 for `port`, comes first and is never replaced.
fn integers_for(value: i64, name: Option<&str>) -> Vec<i64> {
    const USUAL: [(&str, i64); 4] = [("year", 2020), ("age", 36), ("port", 8080), ("percent", 10)];
    match USUAL.into_iter().find(|(known, _)| Some(*known) == name).map(|(_, usual)| usual) {
        Some(usual) if usual == value => Vec::new(),
        usual => usual.into_iter().chain(plainer_integers(value)).collect(),
    }
}

fn plainer_integers(value: i64) -> Vec<i64> {
    if (-1..=5).contains(&value) {
        return Vec::new();
    }
    let magnitude = 10i64.pow(value.unsigned_abs().ilog10());
    let mut found =
        vec![1, 2, 0, -1, 3, 5, 10, -10, 100, 1000, value.signum() * magnitude, value / magnitude * magnitude];
    found.retain(|other| other.unsigned_abs() < value.unsigned_abs());
    found
}

fn plainer_reals(value: f64) -> Vec<f64> {
    let written = |value: f64| {
        if value.is_finite() && value.is_sign_positive() == (value >= 0.0) { format!("{value:?}").len() } else { 12 }
    };
    let rounded = (0..4).filter_map(|digits| format!("{value:.digits$e}").parse().ok());
    let mut found: Vec<f64> = [1.0, 2.0, 0.5, 0.0, -1.0, 10.0].into_iter().chain(rounded).collect();
    found.retain(|other| written(*other) < written(value) && written(value) > 4);
    found
}

fn plainer_text(text: &[u16], name: Option<&str>) -> Vec<Vec<u16>> {
    let word = name.and_then(texts::by_name).or(name.filter(|name| (3..=12).contains(&name.len()) && name.is_ascii()));
    let word = utf16(word.unwrap_or(PLAIN_TEXT));
    if text == word {
        return Vec::new();
    }
    if text == utf16(PLAIN_TEXT) {
        return name.and_then(texts::by_name).map(utf16).into_iter().collect();
    }
    let mut found = vec![word, utf16(PLAIN_TEXT)];
    let alphabet = |length: usize| -> Vec<u16> { (b'a'..=b'z').cycle().take(length).map(u16::from).collect() };
    if text.len() > 3 {
        found.push(alphabet(text.len()));
    }
    let mut width = text.len() / 2;
    while width > 0 && found.len() < MOST_SHORTER_TEXTS {
        let without_part = |at: usize| [&text[..at], &text[(at + width).min(text.len())..]].concat();
        found.extend((0..text.len()).step_by(width).map(without_part));
        width /= 2;
    }
    // In case only the punctuation matters, replace each long word with "abcd" and so on.
    let is_letter = |unit: &u16| u8::try_from(*unit).is_ok_and(|byte| byte.is_ascii_alphabetic());
    let runs = text.chunk_by(|a, b| is_letter(a) && is_letter(b));
    found.push(runs.flat_map(|run| if run.len() > 3 { alphabet(run.len()) } else { run.to_vec() }).collect());
    let odd = (0..text.len()).filter(|&at| !is_plain(text[at]) && text[at] != 0).take(MOST_ODD_CHARACTERS_TRIED);
    for at in odd {
        found.extend(plainer_units(text[at]).map(|unit| [&text[..at], &[unit], &text[at + 1..]].concat()));
    }
    found
}

/// Plainer characters: `a`, and for one beyond ASCII also `é` and `€`, which take two and three bytes in UTF-8.
fn plainer_units(unit: u16) -> impl Iterator<Item = u16> {
    let usual = ['a', 'é', '€'].map(|usual| usual as u16);
    usual.into_iter().take(if unit < 0x80 { 1 } else { 3 }).take_while(move |usual| *usual != unit)
}

/// Whether the literal looks unremarkable: a number, words, an address or a path.
pub(crate) fn is_ordinary(literal: &Literal) -> bool {
    units(literal)
        .is_none_or(|text| text.iter().all(|&unit| is_plain(unit) || " @./:-".encode_utf16().any(|it| it == unit)))
}

fn is_plain(unit: u16) -> bool {
    u8::try_from(unit).is_ok_and(|byte| byte.is_ascii_alphanumeric())
}
