//! Invents and varies literals, replaces them with what the code compared them to, and judges and mends them.

mod dictionary;
mod flaws;
pub(crate) mod kinds;
mod language;
mod numbers;
mod patches;
mod patterns;
mod plain;
mod repairs;
mod texts;
mod tokens;

use mockless_model::{Literal, Text};

use crate::catalog::Shape;
use crate::chance::Chance;
use crate::tuning::*;
pub(crate) use dictionary::Dictionary;
pub(crate) use flaws::Flaws;
pub(crate) use kinds::by_name;
pub(crate) use numbers::{amount_of, integer_of, is_number, number, numbers_of};
pub(crate) use patches::patch;
pub(crate) use patterns::{matches, may_match, plain_matches};
pub(crate) use plain::{is_ordinary, rounder, shifted};
pub(crate) use repairs::{near_misses, of_length};
pub(crate) use texts::charset_for;
pub(crate) use tokens::words_of;

impl Dictionary {
    /// A new literal for a parameter of this name. Not for `Shape::Class`, whose literals depend on the wanted type.
    pub fn invent(&self, chance: &mut Chance, shape: Shape, name: Option<&str>) -> Literal {
        match shape {
            Shape::Number(kind) => numbers::invent(self, chance, kind),
            Shape::Bytes => text(shape, &texts::invent_binary(self, chance)),
            Shape::Chars => Literal::Chars(texts::invent(self, chance, name).into()),
            Shape::String | Shape::Class => Literal::String(texts::invent(self, chance, name).into()),
        }
    }

    /// A slightly different literal of the same type.
    pub fn vary(&self, chance: &mut Chance, literal: &Literal) -> Literal {
        match units(literal) {
            Some(units) => with_units(literal, texts::vary(self, chance, units, matches!(literal, Literal::Bytes(_)))),
            None => numbers::vary(self, chance, literal),
        }
    }
}

pub(crate) fn length(literal: &Literal) -> Option<usize> {
    match literal {
        Literal::String(text) | Literal::Chars(text) => Some(text.units().len()),
        Literal::Bytes(bytes) => Some(bytes.len()),
        _ => None,
    }
}

/// The content of a string, `char[]` or `byte[]`, so that all three can be fuzzed alike.
pub(crate) fn units(literal: &Literal) -> Option<Vec<u16>> {
    match literal {
        Literal::String(text) | Literal::Chars(text) => Some(text.units().to_vec()),
        Literal::Bytes(bytes) => Some(bytes.iter().map(|&byte| byte.into()).collect()),
        _ => None,
    }
}

fn with_units(like: &Literal, mut units: Vec<u16>) -> Literal {
    units.truncate(LONGEST_TEXT);
    match like {
        Literal::Bytes(_) => {
            let mut bytes = Vec::with_capacity(units.len());
            for unit in units {
                match char::from_u32(unit.into()) {
                    Some(wide) if unit > 0xff => bytes.extend(wide.to_string().bytes()),
                    _ => bytes.push(unit as u8),
                }
            }
            Literal::Bytes(bytes.into())
        }
        Literal::Chars(_) => Literal::Chars(Text::from(units)),
        _ => Literal::String(Text::from(units)),
    }
}

/// A string, or an array if the shape is that of one, with this content.
pub(crate) fn text(shape: Shape, units: &[u16]) -> Literal {
    let like = match shape {
        Shape::Bytes => Literal::Bytes([].into()),
        Shape::Chars => Literal::Chars(Text::default()),
        _ => Literal::Null,
    };
    with_units(&like, units.to_vec())
}

pub(crate) fn utf16(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

#[cfg(test)]
mod tests;
