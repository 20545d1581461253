//! Counts what is odd about one literal.

use mockless_model::{Literal, Text};

use super::language::is_unprintable;
use super::numbers::real_of;
use super::tokens::{ascii, is_accented};
use super::{Dictionary, integer_of, kinds, units};
use crate::tuning::*;

/// The sum of some oddities, and the greatest of those that could be the very point of a test, as a null can.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Flaws {
    pub total: u32,
    point: u32,
}

impl Flaws {
    pub fn of(cost: u32) -> Flaws {
        Flaws { total: cost, point: 0 }
    }

    pub fn point(cost: u32) -> Flaws {
        Flaws { total: cost, point: cost }
    }

    pub fn add(&mut self, cost: u32) {
        self.total += cost;
    }

    pub fn add_point(&mut self, cost: u32) {
        self.join(Flaws::point(cost));
    }

    pub fn join(&mut self, other: Flaws) {
        self.total += other.total;
        self.point = self.point.max(other.point);
    }

    /// The total, in which the one oddity that may be the point counts little.
    pub fn excused(self) -> u32 {
        self.total - self.point.saturating_sub(POINT_FLAW)
    }
}

impl Dictionary {
    pub fn flaws(&self, literal: &Literal) -> Flaws {
        match literal {
            Literal::Null => Flaws::point(NULL_FLAW),
            Literal::Boolean(_) | Literal::Class(_) => Flaws::default(),
            Literal::String(text) => self.language.flaws(text),
            Literal::Char(unit) => character_flaws(*unit),
            Literal::Bytes(_) | Literal::Chars(_) => self.array_flaws(units(literal).unwrap_or_default()),
            _ => match (integer_of(literal), real_of(literal)) {
                (Some(value), _) => self.integer_flaws(value),
                // A float is judged as it is printed, since 0.1f has many more digits as a double.
                (_, Some(value)) if matches!(literal, Literal::Float(_)) => {
                    real_flaws((value as f32).to_string().parse().unwrap_or(value))
                }
                (_, value) => real_flaws(value.unwrap_or_default()),
            },
        }
    }

    fn integer_flaws(&self, value: i64) -> Flaws {
        let size = value.unsigned_abs();
        let digits = size.checked_ilog10().unwrap_or(0) + 1;
        let is_round = size.is_multiple_of(10u64.pow(digits.saturating_sub(2)));
        let is_constant = |near: i64| self.integers.contains(&value.saturating_add(near));
        let cost = if value == 0 {
            ZERO_FLAW
        } else if size <= 100 || kinds::has_number(value) || (is_round && digits <= 5) {
            0
        } else if [i32::MAX.into(), i32::MIN.into(), i64::MAX, i64::MIN].contains(&value) {
            return Flaws { total: EXTREME_NUMBER_FLAW + UNEXCUSED_EXTREME_FLAW, point: EXTREME_NUMBER_FLAW };
        } else if [0, 1, -1].into_iter().any(is_constant) || (size.is_power_of_two() && digits <= 5) {
            CONSTANT_FLAW
        } else if is_round {
            digits / 2
        } else {
            return Flaws::of(digits + if value < 0 { NEGATIVE_FLAW } else { 0 });
        };
        Flaws::point(cost + if value < 0 { NEGATIVE_FLAW } else { 0 })
    }

    /// Judges bytes or characters as a blank buffer, as counting, as text, or else as raw data.
    fn array_flaws(&self, units: Vec<u16>) -> Flaws {
        if units.is_empty() {
            return Flaws::point(EMPTY_TEXT_FLAW);
        }
        if units.iter().all(|&unit| unit == 0) {
            return Flaws::of(BLANK_BUFFER_FLAW);
        }
        let raw = if units.iter().enumerate().all(|(at, &unit)| usize::from(unit) == at + 1) {
            1 + units.len() as u32 / 8
        } else {
            RAW_DATA_FLAW + units.iter().map(|&unit| if unit <= 16 { 1 } else { 2 }).sum::<u32>()
        };
        if units.iter().any(|&unit| unit >= 0x7f || is_unprintable(unit)) {
            return Flaws::of(raw);
        }
        self.language.flaws(&Text::from(units))
    }
}

fn character_flaws(unit: u16) -> Flaws {
    Flaws::point(match ascii(unit) {
        plain if plain.is_ascii_alphanumeric() => 0,
        ' '..='~' => 1,
        '\n' | '\r' | '\t' => ACCENT_FLAW,
        _ if is_accented(unit) || unit == 0x20ac => ACCENT_FLAW,
        _ if is_unprintable(unit) => UNPRINTABLE_FLAW,
        _ => FOREIGN_CHARACTER_FLAW,
    })
}

fn real_flaws(value: f64) -> Flaws {
    if value == 0.0 && value.is_sign_positive() {
        return Flaws::point(ZERO_FLAW);
    }
    if !(1e-6..1e9).contains(&value.abs()) {
        return Flaws::point(EXTREME_NUMBER_FLAW);
    }
    let digits = value.abs().to_string().trim_matches(['0', '.']).bytes().filter(u8::is_ascii_digit).count() as u32;
    let is_far = !(0.01..=10_000.0).contains(&value.abs());
    Flaws::of(digits.saturating_sub(4) + u32::from(is_far) * 2 + if value < 0.0 { NEGATIVE_FLAW } else { 0 })
}
