//! Spells values as words for a test's name.

use mockless_model::{Literal, Type};

use super::{english, texts, words};
use crate::literal::named_constant;

const LONGEST_SPELLING: usize = 20;
/// Whole numbers up to this are spelled out, and larger ones written in digits.
const LARGEST_SPELLED: u64 = 12;
const LARGEST_WRITTEN: u64 = 999_999;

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

/// The value itself, where it reads well in a name: `MinusOne`, `250`, `Ada`, `Comma`.
pub fn plain(literal: &Literal) -> Option<String> {
    if let Some((_, name)) = named_constant(literal) {
        return Some(if name == "NaN" { name.to_owned() } else { words::upper_camel(name) });
    }
    let text = match literal {
        Literal::Null => "Null".to_owned(),
        Literal::Boolean(value) => words::upper_camel(&value.to_string()),
        Literal::Char(unit) => match char::from_u32((*unit).into())? {
            letter if letter.is_ascii_alphabetic() => format!("Letter{}", letter.to_ascii_uppercase()),
            digit if digit.is_ascii_digit() => format!("Digit{}", words::number(digit.to_digit(10)?.into())),
            other => texts::sign(&other.to_string()),
        },
        Literal::String(text) if text.units().is_empty() => "Empty".to_owned(),
        Literal::String(text) => {
            let text = text.to_string();
            let is_words = text.len() > 1 && text.chars().all(|next| next.is_ascii_alphabetic() || next == ' ');
            // Do not spell the string "null" as `Null`, which a reader would take for the value.
            let spelled = words::upper_camel(&text);
            (is_words && !["Null", "Empty", "True", "False"].contains(&spelled.as_str())).then_some(spelled)?
        }
        Literal::Bytes(_) | Literal::Chars(_) => return None,
        Literal::Class(ty) => words::of_type(ty) + "Class",
        Literal::Float(value) => decimal(&value.to_string())?,
        Literal::Double(value) => decimal(&value.to_string())?,
        other => other.bits().filter(|(_, value)| value.unsigned_abs() <= LARGEST_WRITTEN).map(|(_, it)| whole(it))?,
    };
    (!text.is_empty() && text.len() <= LONGEST_SPELLING).then_some(text)
}

/// `Seven`, `250` or `Minus40`.
pub fn whole(value: i64) -> String {
    match value.unsigned_abs() {
        ..=LARGEST_SPELLED => words::number(value),
        size => format!("{}{size}", if value < 0 { "Minus" } else { "" }),
    }
}

/// Spells a count with its noun, such as `TwoElements`.
pub fn count(how_many: usize, noun: &str) -> String {
    whole(how_many as i64) + &if how_many == 1 { noun.to_owned() } else { english::with_s(noun) }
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
    let (units, fraction) = text.split_once('.').unwrap_or((text, ""));
    let value = units.parse::<i64>().ok().filter(|it| it.unsigned_abs() <= LARGEST_WRITTEN && fraction.len() <= 2)?;
    Some(if fraction.is_empty() { whole(value) } else { format!("{}Point{fraction}", units.replace('-', "Minus")) })
}
