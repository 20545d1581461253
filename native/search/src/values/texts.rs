//! Invents and varies strings, characters and bytes with the small random edits that a fuzzer makes.

use mockless_model::Primitive;

use super::{Dictionary, numbers, utf16};
use crate::chance::Chance;
use crate::tuning::*;

const WORDS: [&str; 10] = ["a", "b", "abc", "name", "value", "key", "A", "Hello", "hello world", "x1"];

/// Small samples of the formats that code most often parses. A class with the word in its name is given them first.
const FORMATS: [(Option<&str>, &str); 30] = [
    (Some("json"), r#"{"a":1,"b":[true,null,"x",1.5],"c":{}}"#),
    (Some("json"), r#"{"name":"Ada"}"#),
    (Some("json"), "[1,2]"),
    (Some("json"), r#"["a",{"b":-1e3}]"#),
    (None, r#""a""#),
    (None, "true"),
    (None, "null"),
    (Some("xml"), "<a/>"),
    (Some("xml"), "<a>text</a>"),
    (Some("xml"), r#"<a id="1"><b>2</b><b/><c x="y">z</c></a>"#),
    (Some("xml"), r#"<?xml version="1.0"?><a xmlns:n="urn:n"><!--c--><n:b><![CDATA[d]]></n:b>&amp;</a>"#),
    (Some("html"), "<html><body><p>a<b>c</b></p><table><tr><td>d</td></tr></table></body></html>"),
    (Some("csv"), "a,b\n1,2\n"),
    (Some("csv"), "a,\"b \"\"c\"\"\"\r\n"),
    (None, "key=value"),
    (None, "a.b.c"),
    (None, "/a/b[1]/@c"),
    (None, "a/b.txt"),
    (None, "https://example.com:8080/a?b=c#d"),
    (None, "ada@example.com"),
    (None, "2020-01-15"),
    (None, "2020-01-15T10:30:45.123Z"),
    (None, "2020-01-15T10:30:45+02:00"),
    (None, "Wed, 15 Jan 2020 10:30:45 GMT"),
    (None, "yyyy-MM-dd HH:mm:ss"),
    (None, "P1Y2M3D"),
    (None, "UTF-8"),
    (None, "java.lang.String"),
    (None, "1.2.3"),
    (None, "line one\nline two"),
];

const CHARSETS: [&str; 5] = ["UTF-8", "UTF-8", "ISO-8859-1", "US-ASCII", "UTF-16"];

/// The last words of parameter names, in lower case, each with a value that suits such a parameter.
const BY_NAME: [(&str, &str); 38] = [
    ("mail", "ada@example.com"),
    ("mailaddress", "ada@example.com"),
    ("url", "https://example.com/a"),
    ("uri", "https://example.com/a"),
    ("href", "https://example.com/a"),
    ("link", "https://example.com/a"),
    ("charset", "UTF-8"),
    ("charsetname", "UTF-8"),
    ("encoding", "UTF-8"),
    ("classname", "java.lang.String"),
    ("currency", "EUR"),
    ("currencycode", "EUR"),
    ("country", "DE"),
    ("countrycode", "DE"),
    ("language", "en"),
    ("zone", "UTC"),
    ("zoneid", "UTC"),
    ("date", "2020-01-15"),
    ("json", r#"{"name":"Ada"}"#),
    ("xml", "<a>text</a>"),
    ("html", "<p>text</p>"),
    ("path", "a/b"),
    ("filename", "notes.txt"),
    ("firstname", "Ada"),
    ("lastname", "Lovelace"),
    ("username", "ada"),
    ("owner", "Ada"),
    ("customer", "Ada"),
    ("author", "Ada"),
    ("phone", "+44 20 7946 0000"),
    ("phonenumber", "+44 20 7946 0000"),
    ("city", "London"),
    ("street", "1 Main Street"),
    ("host", "example.com"),
    ("hostname", "example.com"),
    ("password", "correct-horse"),
    ("version", "1.2.3"),
    ("uuid", "00000000-0000-0000-0000-000000000001"),
];

/// A plausible value for a parameter's name. Whole words must match: `urlString` is a URL, but `update` is no date.
pub(crate) fn by_name(name: &str) -> Option<&'static str> {
    let name = ["String", "Str", "Text"].iter().find_map(|kind| name.strip_suffix(kind)).unwrap_or(name);
    let starts = name.char_indices().filter(|(at, next)| *at == 0 || next.is_uppercase()).map(|(at, _)| at);
    let mut endings = starts.map(|at| name[at..].to_lowercase().replace("email", "mail"));
    endings.find_map(|ending| BY_NAME.iter().find(|(known, _)| *known == ending)).map(|(_, value)| *value)
}

/// The samples of the formats that a class is named for.
pub(super) fn formats_for(class: &str) -> impl Iterator<Item = &'static str> {
    let class = class.to_lowercase();
    FORMATS.into_iter().filter(move |(word, _)| word.is_some_and(|word| class.contains(word))).map(|(_, text)| text)
}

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
        28..40 => utf16(chance.of(FORMATS).1),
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

fn input(dictionary: &Dictionary, chance: &mut Chance) -> Vec<u16> {
    dictionary.inputs.pick(chance).map_or_else(|| utf16(chance.of(FORMATS).1), |text| text.units().to_vec())
}

/// The run of letters and digits around a position, or just that position.
fn word_at(text: &[u16], position: usize) -> std::ops::Range<usize> {
    let inside = |unit: &&u16| u8::try_from(**unit).is_ok_and(|byte| byte.is_ascii_alphanumeric());
    let after = text[position..].iter().take_while(inside).count();
    let before = if after == 0 { 0 } else { text[..position].iter().rev().take_while(inside).count() };
    position - before..position + after.max(1)
}
