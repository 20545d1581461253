//! Spells values as words for a test's name.

use mockless_model::{Literal, Type};

use super::title::LAST_RESORT;
use super::words;
use crate::literal::named_constant;

const LONGEST_SPELLING: usize = 24;

/// What makes the value an edge case, if it is one: `Null`, `Empty`, `Negative`.
pub fn edge(literal: &Literal) -> Option<String> {
    let number = number(literal);
    let word = match literal {
        _ if number.is_some_and(f64::is_nan) => "NaN",
        _ if number.is_some_and(f64::is_infinite) => "Infinite",
        _ if number == Some(0.0) => "Zero",
        _ if number.is_some_and(|number| number < 0.0) => "Negative",
        Literal::Null => "Null",
        Literal::Bytes(bytes) if bytes.is_empty() => "Empty",
        Literal::String(text) | Literal::Chars(text) if text.units().is_empty() => "Empty",
        Literal::String(text) if text.to_string().trim_matches([' ', '\t', '\r', '\n']).is_empty() => "Blank",
        _ => return named_constant(literal).map(|(_, name)| words::upper_camel(name)),
    };
    Some(word.to_owned())
}

/// The value itself, where a few words can say it: `MinusOne`, `Ada`, `DashX`.
pub fn spelled(literal: &Literal) -> Option<String> {
    if let Some((_, name)) = named_constant(literal) {
        return Some(if name == "NaN" { name.to_owned() } else { words::upper_camel(name) });
    }
    let text = match literal {
        Literal::Null => "Null".to_owned(),
        Literal::Boolean(value) => words::upper_camel(&value.to_string()),
        Literal::Char(unit) => match char::from_u32((*unit).into())? {
            letter if letter.is_ascii_alphabetic() => format!("Letter{}", letter.to_ascii_uppercase()),
            other => character(other)?,
        },
        Literal::String(text) | Literal::Chars(text) => phrase(&text.to_string())?,
        Literal::Bytes(bytes) => phrase(str::from_utf8(bytes).ok()?)?,
        Literal::Class(ty) => words::of_type(ty) + "Class",
        Literal::Float(value) => decimal(&value.to_string())?,
        Literal::Double(value) => decimal(&value.to_string())?,
        whole => words::number(whole.bits()?.1),
    };
    (!text.is_empty() && text.len() <= LONGEST_SPELLING).then_some(text)
}

/// Like [`spelled`], but only what reads well without being needed to tell two tests apart.
pub fn plain(literal: &Literal) -> Option<String> {
    match literal {
        Literal::String(text) if text.units().is_empty() => Some("Empty".to_owned()),
        Literal::String(text) => {
            let text = text.to_string();
            let is_words = text.len() > 1 && text.chars().all(|next| next.is_ascii_alphabetic() || next == ' ');
            // Do not spell the string "null" as `Null`, which a reader would take for the value.
            spelled(literal).filter(|word| is_words && !["Null", "Empty", "True", "False"].contains(&word.as_str()))
        }
        Literal::Bytes(_) | Literal::Chars(_) => None,
        _ => spelled(literal).filter(|text| words::split(text).len() <= 3),
    }
    .filter(|text| text.len() <= 16)
}

/// Describes a value in words such as `ContainsDigit` or `IsLarge`. Each comes after a key that says what it is about.
pub fn traits(literal: &Literal) -> Vec<(String, String)> {
    let (text, length, unit) = match literal {
        Literal::String(text) | Literal::Chars(text) => (text.to_string(), text.units().len(), "Character"),
        Literal::Bytes(bytes) => (String::new(), bytes.len(), "Byte"),
        Literal::Char(unit) if *unit > 127 => return vec![("ascii".to_owned(), "IsNotAscii".to_owned())],
        _ => {
            let size =
                number(literal).filter(|number| *number > 0.0).map(|n| if n < 1e4 { "IsPositive" } else { "IsLarge" });
            return size.map(|size| ("size".to_owned(), size.to_owned())).into_iter().collect();
        }
    };
    let mut found: Vec<String> = Vec::new();
    for next in text.chars() {
        let kind = match next {
            _ if next.is_ascii_digit() => "Digit".to_owned(),
            _ if next.is_ascii_uppercase() => "UpperCase".to_owned(),
            _ if next.is_ascii_lowercase() => continue,
            _ if !next.is_ascii() => "NonAscii".to_owned(),
            _ => character(next).unwrap_or_else(|| "ControlCharacter".to_owned()),
        };
        if !found.contains(&kind) {
            found.push(kind);
        }
    }
    let contents = found.into_iter().map(|kind| (kind.clone(), format!("Contains{kind}")));
    contents.chain([(LAST_RESORT.to_owned(), format!("Is{}Long", count(length, unit)))]).collect()
}

/// Spells a count with its noun, such as `TwoElements`.
pub fn count(how_many: usize, noun: &str) -> String {
    format!("{}{noun}{}", words::number(how_many as i64), if how_many == 1 { "" } else { "s" })
}

pub fn number(literal: &Literal) -> Option<f64> {
    match *literal {
        Literal::Float(value) => Some(value.into()),
        Literal::Double(value) => Some(value),
        Literal::Boolean(_) | Literal::Char(_) => None,
        _ => literal.bits().map(|(_, value)| value as f64),
    }
}

/// What to call a thing of this type in a sentence.
pub fn noun(ty: &Type) -> String {
    match ty {
        Type::Array(_) => "Array".to_owned(),
        _ if ty.is_class("java/lang/Object") => "Value".to_owned(),
        _ => words::of_type(ty),
    }
}

fn decimal(text: &str) -> Option<String> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let sign = if whole.starts_with('-') { "Minus" } else { "" };
    let digits: String = fraction.chars().filter_map(character).collect();
    let point = if digits.is_empty() { "" } else { "Point" };
    Some(format!("{sign}{}{point}{digits}", words::number(whole.trim_start_matches('-').parse().ok()?)))
}

fn phrase(text: &str) -> Option<String> {
    if text.len() > LONGEST_SPELLING {
        return None;
    }
    let characters: Vec<char> = text.chars().collect();
    let same_kind = |a: &char, b: &char| {
        [a, b].iter().all(|c| c.is_ascii_alphabetic()) || [a, b].iter().all(|c| c.is_ascii_digit())
    };
    let runs: Vec<String> = characters.chunk_by(same_kind).map(|run| run.iter().collect()).collect();
    let word = |(at, run): (usize, &String)| match run.chars().next()? {
        ' ' if at > 0 && at + 1 < runs.len() => Some(String::new()),
        first if first.is_ascii_alphabetic() => Some(words::upper_camel(run)),
        '1'..='9' => run.parse().ok().map(words::number),
        _ => run.chars().map(character).collect(),
    };
    let phrase: String = runs.iter().enumerate().map(word).collect::<Option<_>>()?;
    // Spell the string "null" as `TheWordNull`, since a reader would take `Null` for the value.
    let is_misleading = ["Null", "Empty", "Blank"].contains(&phrase.as_str());
    Some(if is_misleading { format!("TheWord{phrase}") } else { phrase })
}

fn character(character: char) -> Option<String> {
    const SYMBOLS: &str = " \t\n\r\0!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";
    const NAMES: &str = "Space Tab LineFeed CarriageReturn Nul Exclamation Quote Hash Dollar Percent Ampersand Apostrophe \
        OpenParen CloseParen Star Plus Comma Dash Dot Slash Colon Semicolon LessThan Equals GreaterThan QuestionMark At \
        OpenBracket Backslash CloseBracket Caret Underscore Backtick OpenBrace Pipe CloseBrace Tilde";
    match character.to_digit(10) {
        Some(digit) => Some(words::number(digit.into())),
        None => NAMES.split(' ').nth(SYMBOLS.find(character)?).map(str::to_owned),
    }
}
