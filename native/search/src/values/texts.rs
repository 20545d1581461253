//! Invents and varies strings, characters and bytes with the small random edits that a fuzzer makes.

use mockless_model::Primitive;

use super::{Dictionary, by_name, kinds, numbers, utf16};
use crate::chance::Chance;
use crate::tuning::*;

const WORDS: [&str; 10] = ["a", "red", "apple", "name", "value", "key", "A", "Hello", "hello world", "x1"];

const CHARSETS: [&str; 5] = ["UTF-8", "UTF-8", "ISO-8859-1", "US-ASCII", "UTF-16"];

/// Usually picks a real charset if the parameter is named for one. The JDK is slow to refuse an unknown charset.
pub(crate) fn charset_for(chance: &mut Chance, name: Option<&str>) -> Option<&'static str> {
    (name.and_then(by_name) == Some(CHARSETS[0]) && chance.odds(REAL_CHARSET_ODDS)).then(|| chance.of(CHARSETS))
}

pub(super) fn invent(dictionary: &Dictionary, chance: &mut Chance, name: Option<&str>) -> Vec<u16> {
    if let Some(charset) = charset_for(chance, name) {
        return utf16(charset);
    }
    match chance.below(100) {
        0..5 => Vec::new(),
        5..15 => utf16(name.and_then(by_name).unwrap_or_else(|| chance.of(WORDS))),
        15..28 => utf16(chance.of(WORDS)),
        28..40 => sample(chance),
        40..55 => input(dictionary, chance),
        55..82 => token(dictionary, chance),
        _ => (0..chance.between(2, 5)).flat_map(|_| token(dictionary, chance)).collect(),
    }
}

pub(super) fn invent_binary(dictionary: &Dictionary, chance: &mut Chance) -> Vec<u16> {
    match chance.below(10) {
        0 => vec![0; chance.of([1, 2, 4, 8, 16, 32, 64, 512])],
        1 | 2 => (0..chance.between(1, 20)).map(|_| byte(dictionary, chance)).collect(),
        3 => repetitive(chance),
        _ => invent(dictionary, chance, None),
    }
}

/// A long text of few letters with many near repeats. Such input reaches the hard cases of sorting and compressing.
fn repetitive(chance: &mut Chance) -> Vec<u16> {
    let letters = chance.of([*b"aabb", *b"aaab", *b"abcd"]).map(u16::from);
    let (length, period, noise) =
        (chance.of([24, 60, 150, 400]), chance.between(1, 12) as usize, chance.of([0.05, 0.2, 1.0]));
    let mut text: Vec<u16> = Vec::new();
    for at in 0..length {
        let repeats = at >= period && !chance.odds(noise);
        text.push(if repeats { text[at - period] } else { chance.of(letters) });
    }
    text
}

pub(super) fn vary(dictionary: &Dictionary, chance: &mut Chance, mut text: Vec<u16>, binary: bool) -> Vec<u16> {
    if text.is_empty() || chance.odds(NEW_TEXT_ODDS) {
        return if binary { invent_binary(dictionary, chance) } else { invent(dictionary, chance, None) };
    }
    if !binary && text.len() >= SHORTEST_REGROWN_TEXT && chance.odds(REGROW_TEXT_ODDS) {
        return dictionary.regrown(&text, chance);
    }
    let start = chance.below(text.len());
    let longest = chance.of([1, 3, 8, 32]);
    let end = (start + 1 + chance.below(longest)).min(text.len());
    let gap = if chance.odds(INSERT_AT_EDGE_ODDS) { chance.of([0, text.len(), text.len()]) } else { start };
    let unit =
        if binary && chance.odds(RAW_BYTE_ODDS) { byte(dictionary, chance) } else { character(dictionary, chance) };
    match chance.below(100) {
        0..14 => text[start] = unit,
        14..26 => text.insert(gap, unit),
        26..46 => drop(text.splice(gap..gap, token(dictionary, chance))),
        46..56 => drop(text.splice(word_at(&text, start), token(dictionary, chance))),
        56..68 => drop(text.drain(start..end)),
        68..73 => text.truncate(start),
        73..78 => {
            text[start] = text[start].wrapping_add_signed(chance.of([-1, 1])) & if binary { 0xff } else { 0xffff }
        }
        78..80 => text[start] ^= if binary { 1 << chance.below(8) } else { 0x20 },
        80..86 => drop(text.splice(gap..gap, text[start..end].to_vec())),
        86..88 => drop(text.splice(start..start, text[start..end].repeat(chance.of([2, 4, 10, 20, 70])))),
        _ => {
            let other = input(dictionary, chance);
            let from = if chance.odds(SPLICE_FROM_START_ODDS) { 0 } else { chance.below(other.len()) };
            drop(text.splice(gap..gap, other[from..].iter().copied().take(chance.of([4, 16, 200]))));
        }
    }
    text
}

pub(super) fn character(dictionary: &Dictionary, chance: &mut Chance) -> u16 {
    match chance.below(100) {
        0..45 => dictionary.characters.pick(chance).copied().unwrap_or(u16::from(b'a')),
        45..60 => chance.between(0x61, 0x7a) as u16,
        60..66 => chance.between(0x41, 0x5a) as u16,
        66..74 => chance.between(0x30, 0x39) as u16,
        74..88 => chance.between(0x20, 0x7e) as u16,
        88..95 => chance.of([0x20, 0x20, 0x0a, 0x0d, 0x09, 0]),
        _ => chance.of([0xe9, 0xdf, 0x3a9, 0x663, 0x20ac, 0x4e2d, 0xd83d, 0xde00, 0xffff, 0x7f, 1]),
    }
}

fn byte(dictionary: &Dictionary, chance: &mut Chance) -> u16 {
    if chance.odds(UNIFORM_BYTE_ODDS) {
        return chance.between(0, 255) as u16;
    }
    (numbers::any_integer(dictionary, chance, Primitive::Byte) & 0xff) as u16
}

fn token(dictionary: &Dictionary, chance: &mut Chance) -> Vec<u16> {
    match chance.below(100) {
        0..55 => dictionary.texts.pick(chance).map_or_else(|| utf16("a"), |text| text.units().to_vec()),
        55..72 => vec![character(dictionary, chance)],
        72..82 => utf16(chance.of(WORDS)),
        82..94 => utf16(&numbers::any_integer(dictionary, chance, Primitive::Long).to_string()),
        _ => {
            utf16(chance.of(["1.5", "-0.25", "1e3", "0x1F", "+1", "007", "99999999999999999999", "\r\n", "\u{1f600}"]))
        }
    }
}

/// A sample of one of the formats that code most often parses.
fn sample(chance: &mut Chance) -> Vec<u16> {
    let sample = chance.among(kinds::formats()).and_then(|format| chance.pick(&format.values));
    sample.map(|text| utf16(text)).unwrap_or_default()
}

pub(super) fn input(dictionary: &Dictionary, chance: &mut Chance) -> Vec<u16> {
    dictionary.inputs.pick(chance).map_or_else(|| sample(chance), |text| text.units().to_vec())
}

/// The run of letters and digits around a position, or just that position.
fn word_at(text: &[u16], position: usize) -> std::ops::Range<usize> {
    let inside = |unit: &&u16| u8::try_from(**unit).is_ok_and(|byte| byte.is_ascii_alphanumeric());
    let after = text[position..].iter().take_while(inside).count();
    let before = if after == 0 { 0 } else { text[..position].iter().rev().take_while(inside).count() };
    position - before..position + after.max(1)
}
