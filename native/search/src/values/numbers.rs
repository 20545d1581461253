use mockless_model::{Literal, Primitive};

use super::{Dictionary, texts};
use crate::chance::Chance;
use crate::tuning::*;

const EDGES: [i64; 16] = [
    127,
    128,
    255,
    256,
    1000,
    1024,
    4096,
    10_000,
    32_767,
    65_535,
    65_536,
    1_000_000,
    i32::MAX as i64,
    i32::MIN as i64,
    i64::MAX,
    i64::MIN,
];

pub(super) fn invent(dictionary: &Dictionary, chance: &mut Chance, kind: Primitive) -> Literal {
    match kind {
        Primitive::Boolean => Literal::Boolean(chance.odds(0.5)),
        Primitive::Char => Literal::Char(texts::character(dictionary, chance)),
        Primitive::Float | Primitive::Double => real(kind, any_real(dictionary, chance)),
        _ => number(kind, any_integer(dictionary, chance, kind)),
    }
}

pub(super) fn vary(dictionary: &Dictionary, chance: &mut Chance, literal: &Literal) -> Literal {
    let Some((kind, bits)) = literal.bits() else { return literal.clone() };
    if kind == Primitive::Boolean {
        return Literal::Boolean(bits == 0);
    }
    if chance.odds(NEW_NUMBER_ODDS) {
        return invent(dictionary, chance, kind);
    }
    let sign = chance.of([-1, 1]);
    if let Some(value) = real_of(literal) {
        let varied = match chance.below(6) {
            0 => -value,
            1 => value.round(),
            2 => value * chance.of([0.1, 0.5, 2.0, 10.0]),
            3 => value + sign as f64,
            _ => value + (sign * chance.between(1, 9)) as f64 * 10f64.powi(chance.between(-3, 2) as i32),
        };
        return real(kind, varied);
    }
    let value = match chance.below(10) {
        0 => bits.wrapping_neg(),
        1 => bits / 2,
        2 => bits.saturating_mul(chance.of([2, 10])),
        3 => bits ^ 1 << chance.below(if kind == Primitive::Long { 48 } else { 16 }),
        4 | 5 => bits.saturating_add(sign * chance.between(2, 16)),
        _ => bits.saturating_add(sign),
    };
    number(kind, value)
}

pub(super) fn any_integer(dictionary: &Dictionary, chance: &mut Chance, kind: Primitive) -> i64 {
    match chance.below(100) {
        0..40 => chance.between(0, 4),
        40..54 => chance.between(0, 16),
        54..60 => -1,
        60..68 => chance.between(-100, 100),
        68..88 => dictionary.integers.pick(chance).copied().unwrap_or(1).saturating_add(chance.of([0, 0, 0, 1, -1])),
        88..93 => chance.of(EDGES),
        _ => {
            let digits = chance.between(2, if kind == Primitive::Long { 17 } else { 8 });
            chance.between(1, 9) * 10i64.pow(digits as u32) * chance.of([1, 1, 1, -1])
        }
    }
}

fn any_real(dictionary: &Dictionary, chance: &mut Chance) -> f64 {
    match chance.below(100) {
        0..35 => chance.between(0, 5) as f64,
        35..50 => chance.between(1, 9) as f64 / 10.0,
        50..72 => chance.between(-40, 40) as f64 / 4.0,
        72..84 => dictionary.reals.pick(chance).copied().unwrap_or(0.5) * chance.of([1.0, 1.0, 1.0, -1.0, 0.5, 2.0]),
        84..90 => chance.of([f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0, f64::MAX, f64::MIN_POSITIVE]),
        90..95 => chance.of([1.0, -1.0]) * 10f64.powi(chance.between(-16, 20) as i32),
        _ => any_integer(dictionary, chance, Primitive::Int) as f64,
    }
}

/// The value as a literal of this primitive type, clamped or cut to fit.
pub(crate) fn number(kind: Primitive, value: i64) -> Literal {
    match kind {
        Primitive::Boolean => Literal::Boolean(value != 0),
        Primitive::Byte => Literal::Byte(value as i8),
        Primitive::Char => Literal::Char(value as u16),
        Primitive::Short => Literal::Short(value.clamp(i16::MIN.into(), i16::MAX.into()) as i16),
        Primitive::Int => Literal::Int(value.clamp(i32::MIN.into(), i32::MAX.into()) as i32),
        Primitive::Long => Literal::Long(value),
        Primitive::Float | Primitive::Double => real(kind, value as f64),
    }
}

pub(super) fn real(kind: Primitive, value: f64) -> Literal {
    // Use the standard NaN, since Java source can write no other.
    let value = if value.is_nan() { f64::NAN } else { value };
    if kind == Primitive::Float { Literal::Float(value as f32) } else { Literal::Double(value) }
}

pub(crate) fn integer_of(literal: &Literal) -> Option<i64> {
    let whole = |kind: &Primitive| !matches!(kind, Primitive::Boolean | Primitive::Float | Primitive::Double);
    literal.bits().filter(|(kind, _)| whole(kind)).map(|(_, bits)| bits)
}

pub(super) fn real_of(literal: &Literal) -> Option<f64> {
    match literal {
        Literal::Float(value) => Some(f64::from(*value)),
        Literal::Double(value) => Some(*value),
        _ => None,
    }
}

/// The size of a number of any type, which is not exact for the largest longs.
pub(crate) fn amount_of(literal: &Literal) -> Option<f64> {
    real_of(literal).or(integer_of(literal).filter(|_| is_number(literal)).map(|value| value as f64))
}

/// Whether the literal is a number, and no character or boolean.
pub(crate) fn is_number(literal: &Literal) -> bool {
    literal.bits().is_some_and(|(kind, _)| !matches!(kind, Primitive::Boolean | Primitive::Char))
}

/// Those of the written numbers that a literal of this type can hold. A real type gets the ones with a point first.
pub(crate) fn numbers_of(kind: Primitive, written: &[String]) -> Vec<Literal> {
    let integers = written.iter().filter_map(|it| it.parse::<i64>().ok());
    if !matches!(kind, Primitive::Float | Primitive::Double) {
        return integers.filter(|&it| integer_of(&number(kind, it)) == Some(it)).map(|it| number(kind, it)).collect();
    }
    let reals = written.iter().filter(|it| it.contains('.')).filter_map(|it| it.parse().ok());
    reals.map(|it| real(kind, it)).chain(integers.map(|it| number(kind, it))).collect()
}
